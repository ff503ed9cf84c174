#pragma once

#include "support/formula.hpp"

namespace sinter_test {

/// Makes formulas of every type over a few arrays, often reusing its earlier subexpressions. It
/// keeps to exact operations, so a context that does not contract must give the model's bits.
class formula_generator {
public:
    /// `structure` alone decides the kernel, so that one build can be run on many sizes and values.
    formula_generator(random_engine structure, random_engine& values, std::size_t size,
                      bool rounds_divide_and_sqrt);

    formula make(std::size_t depth);

private:
    formula leaf();
    formula operation(std::size_t depth);
    element_type any_type() { return random_choice(all_types, structure_); }

    random_engine structure_;
    random_engine& values_;
    bool rounds_divide_and_sqrt_;
    formulas arrays_;
    /// By depth, since lowering takes time in proportion to the tree with nothing shared.
    std::vector<formulas> made_;
};

/// A size at or beside a boundary of a vector or a work-group, for one part or for several.
std::size_t random_size(random_engine& random);

}  // namespace sinter_test
