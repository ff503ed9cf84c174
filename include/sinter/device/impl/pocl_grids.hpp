#pragma once

#include <functional>

#include <sinter/device/queue.hpp>

// PoCL before version 7 loads a kernel again for each grid that is wider than any before, and when
// a launch ends it releases the newest copy, whichever it used. If one queue's launch loads a copy
// while another's still runs, the counts go wrong and the process aborts.

namespace sinter::detail {

bool miscounts_kernel_copies(const device_info& info);

/// Calls `enqueue`. If that may load another copy of the program beside other queues, it runs
/// alone: every PoCL queue is finished before and after.
void enqueue_on_pocl(const kernel& work, const launch_grid& launched,
                     const std::function<void()>& enqueue);

}  // namespace sinter::detail
