#pragma once

#include <sinter/graph/dead_stores.hpp>
#include <sinter/graph/program.hpp>

// Neighbouring statements over one space become one. A load of what the group has just stored
// becomes that value, and a store that only the group reads goes.

namespace sinter::detail {

void fuse_statements(program& work, const last_readers& readers, const kernel_limits& limits);

}  // namespace sinter::detail
