#pragma once

#include <sinter/exec/context_state.hpp>

namespace sinter::detail {

/// Runs the statements of a tape and clears it, also when it throws. The context is locked.

void run(context_state& state, tape& recorded);

}  // namespace sinter::detail
