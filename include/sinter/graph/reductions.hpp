#pragma once

#include <sinter/graph/program.hpp>

// Every reduction is a few small functions over a state, written here as nodes. The skeletons only
// call them, so they know nothing of any one reduction.

namespace sinter::detail {

/// Fills in `program::reducers` for every fold. It runs last, since other passes rebuild folds.
void define_reducers(program& work);

}  // namespace sinter::detail
