#pragma once

#include <sinter/graph/program.hpp>

// A statement that is too large for one kernel becomes several: subexpressions go to temporaries
// until what is left fits. Fusion later joins again what it can.

namespace sinter::detail {

void split_at_limits(program& work, const kernel_limits& limits);

}  // namespace sinter::detail
