#pragma once

#include <limits>
#include <vector>

#include <sinter/graph/program.hpp>

// A store that nothing can observe goes: its array is overwritten or gone before anything reads
// it. Checks stay, so a fault is reported whether or not its array survives.

namespace sinter::detail {

inline constexpr std::size_t read_after_program = std::numeric_limits<std::size_t>::max();

/// For each output of each statement, the last statement that reads what it wrote.
using last_readers = std::vector<std::vector<std::size_t>>;

/// Removes dead outputs, and tells how long the others live. A statement may be left empty.
last_readers remove_dead_stores(program& work);

/// Reads of a zero-filled local become the constant 0, so that it needs no memory.
void fold_blank_arrays(program& work);

}  // namespace sinter::detail
