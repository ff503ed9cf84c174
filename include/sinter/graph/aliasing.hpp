#pragma once

#include <sinter/graph/program.hpp>

// The right side is read first. When a kernel overwrites an array that it also reads at other
// positions, it writes a fresh buffer, which then takes the old one's place: no copy is made.

namespace sinter::detail {

void rename_aliased_outputs(program& work);

}  // namespace sinter::detail
