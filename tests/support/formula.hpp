#pragma once

#include <memory>
#include <string>
#include <vector>

#include <sinter/exec/context.hpp>
#include <sinter/expr/term.hpp>

#include "support/model.hpp"

namespace sinter_test {

/// An expression that is built at run time, and that both the model and the library can evaluate.
/// Copies are the same subexpression. A scalar keeps its type: only the templates adapt it.
class formula {
public:
    /// An array of one element broadcasts.
    static formula array(numbers elements);
    static formula scalar(number value);
    static formula index();
    static formula cast(formula value, element_type type);
    formula(op code, std::vector<formula> operands);

    struct content {
        detail::term_kind kind{};
        element_type type{};
        op code{};
        std::vector<formula> operands;
        numbers values;
    };

    const content& operator*() const { return *content_; }
    const content* operator->() const { return content_.get(); }

    /// "add(float[100], int32_t{2})"
    std::string text() const;

private:
    explicit formula(content given) : content_(std::make_shared<content>(std::move(given))) {}

    std::shared_ptr<const content> content_;
};

using formulas = std::vector<formula>;

/// What an expression gave: its elements, and whether reading them first threw `range_error`.
struct evaluated {
    numbers values;
    bool faulted = false;
};

/// Assigns all the formulas in one statement, each to a new array of its type and of that size.
std::vector<evaluated> evaluate(const sn::context& ctx, const formulas& outputs, std::size_t size);

/// Whether the context gives the model's faults, and its values wherever there is no fault. Only an
/// outermost operation may be inexact. The formulas are evaluated as many to a kernel as fit.
testing::AssertionResult agrees_with_model(const sn::context& ctx, const formulas& outputs,
                                           std::size_t size);

/// Whether the device is Oclgrind, and its own version of the function is known to be wrong.
/// `agrees_with_model` runs such a function, but does not compare its results.
bool is_simulated_badly(const sn::context& ctx, op code);

/// Whether every device of the context rounds a `float` division and `sqrt` correctly.
bool rounds_divide_and_sqrt(const sn::context& ctx);

}  // namespace sinter_test
