#pragma once

#include <functional>

#include <sinter/exec/context_state.hpp>

namespace sinter::detail {

class kernel_launch;
using skeleton_feed = std::function<void(kernel_launch&)>;

/// Runs the statements of a tape and clears it, also when it throws. The context is locked.
/// If the last statement feeds a skeleton, `feed` launches that.
void run(context_state& state, tape& recorded, const skeleton_feed& feed = {});

}  // namespace sinter::detail
