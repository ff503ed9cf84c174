#pragma once

#include <sinter/graph/program.hpp>
#include <sinter/graph/reduction_kind.hpp>

// Every reduction is a few small functions over a state, written here as nodes. The skeletons only
// call them, so they know nothing of any one reduction.

namespace sinter::detail {

/// Fills in `program::reducers` for every fold. It runs last, since other passes rebuild folds.
void define_reducers(program& work);

/// The types of the values that make up a total.
const std::vector<element_type>& total_types(reduction_kind kind, element_type input,
                                             element_type index_type);

}  // namespace sinter::detail
