#pragma once

#include <sinter/exec/kernel_launch.hpp>

namespace sinter::detail {

/// Runs a kernel in pieces over several parts, moving between them what the pieces need.
void launch_in_pieces(kernel_launch& kernel);

}  // namespace sinter::detail
