#include "support/random_formula.hpp"

#include <algorithm>

namespace sinter_test {
namespace {

/// Whether every device gives the same bits. The sign of a NaN, which `signbit` and `copysign`
/// show, is left open, and so is the choice between zeros in `fmin` and its kin. Oclgrind's
/// `sign` of 0 is -0.
bool is_determined(op code) {
    using enum op;
    constexpr std::array open{signbit, copysign, fmin, fmax, minmag, maxmag, ilogb, sign};
    return model::ulp_bound(code) == 0 && std::ranges::count(open, code) == 0;
}

/// Mostly operators and `where`, as in real programs.
const std::vector<op>& operation_choices() {
    static const std::vector<op> choices = [] {
        std::vector<op> result;
        for (const op code : all_operations())
            if (is_determined(code))
                result.insert(result.end(), code == op::where ? 12 : code <= op::abs ? 4 : 1, code);
        return result;
    }();
    return choices;
}

}  // namespace

formula_generator::formula_generator(random_engine structure, random_engine& values,
                                     std::size_t size, bool rounds_divide_and_sqrt)
    : structure_(structure), values_(values), rounds_divide_and_sqrt_(rounds_divide_and_sqrt) {
    for (const std::size_t length : {size, size, size, size, size, std::size_t{1}})
        arrays_.push_back(formula::array(random_values(any_type(), length, values_)));
}

formula formula_generator::make(std::size_t depth) {
    if (made_.size() <= depth) made_.resize(depth + 1);
    if (!made_[depth].empty() && random_below(5, structure_) == 0)
        return random_choice(made_[depth], structure_);
    formula result = depth == 0 ? leaf() : operation(depth);
    made_[depth].push_back(result);
    return result;
}

formula formula_generator::leaf() {
    const std::size_t kind = random_below(10, structure_);
    if (kind == 0) return formula::index();
    if (kind > 2) return random_choice(arrays_, structure_);
    // A zero divisor would make another kernel.
    const element_type type = any_type();
    const number value = random_value(type, values_);
    return formula::scalar(value.bits != 0 ? value : model::cast(number::of(1), type));
}

formula formula_generator::operation(std::size_t depth) {
    if (random_below(8, structure_) == 0) {
        const element_type type = any_type();
        return formula::cast(make(depth - 1), type);
    }
    formulas operands{make(depth - 1)};
    for (int k = 0; k != 2; ++k) operands.push_back(make(random_below(depth, structure_)));
    std::swap(operands[0], operands[random_below(2, structure_)]);
    while (true) {
        const op code = random_choice(operation_choices(), structure_);
        const formulas used(operands.begin(), operands.begin() + static_cast<int>(arity_of(code)));
        types given;
        for (const formula& operand : used) given.push_back(operand->type);
        if (!model::accepts(code, given)) continue;
        const bool may_be_loose = (code == op::divide || code == op::sqrt) &&
                                  model::result_type(code, given) == element_type::float32;
        if (!may_be_loose || rounds_divide_and_sqrt_) return {code, used};
    }
}

std::size_t random_size(random_engine& random) {
    const std::size_t boundary = std::size_t{2} << random_below(11, random);
    return boundary * (1 + random_below(2, random)) + random_below(3, random) - 1;
}

}  // namespace sinter_test
