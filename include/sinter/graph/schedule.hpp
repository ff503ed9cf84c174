#pragma once

#include <span>

#include <sinter/graph/faults.hpp>
#include <sinter/graph/program.hpp>

namespace sinter::detail {

/// A tape after all the passes: each statement of `kernels` is one kernel.
struct schedule {
    program kernels;
    fault_plan faults;
};

schedule make_schedule(std::span<const node> tape, const kernel_limits& limits);

}  // namespace sinter::detail
