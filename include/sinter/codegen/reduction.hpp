#pragma once

#include <sinter/codegen/accumulator.hpp>

namespace sinter::detail {

/// The reductions of a kernel over its whole space, all in one launch. Each group leaves its total
/// in scratch memory and takes a ticket; the group with the last ticket folds the totals in a fixed
/// order. No group waits for another, and the result does not depend on which one is last.
///
/// Scratch word 0 is the ticket counter, which each launch leaves at 0.
class whole_reductions {
public:
    /// Declares the accumulators, before the sweep.
    whole_reductions(emitter& out, std::size_t lanes);

    void add_element(const std::string& is_whole);

    /// After the sweep.
    void finish();

private:
    void merge_group();
    void write_totals(const std::string& first_word);
    void fold_totals_in_last_group();

    emitter& out_;
    std::vector<std::pair<output, accumulator>> folds_;
};

}  // namespace sinter::detail
