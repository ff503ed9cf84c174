#pragma once

#include <optional>
#include <vector>

#include <sinter/graph/program.hpp>

// Faults are data. For each output that can fault, this pass builds a predicate that is true where
// the fault happens *and* its value is used, and adds it to the statement as a check. It runs
// before fusion, so a fault belongs to the same array with and without `fuse`.

namespace sinter::detail {

/// The most fault words that one tape uses. Further outputs share the last.
inline constexpr std::size_t fault_words_per_tape = 128;

/// How an output inherits suspicion. Arrays are named by their origin.
struct fault_flow {
    node_id target = no_node;
    std::vector<node_id> sources;  ///< With the target itself, unless it is overwritten.
    std::optional<std::size_t> word;
};

struct fault_plan {
    /// For each statement as recorded, a flow an output.
    std::vector<std::vector<fault_flow>> statements;
    std::size_t words = 0;
};

fault_plan add_fault_checks(program& work);

}  // namespace sinter::detail
