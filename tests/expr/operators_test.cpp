#include <algorithm>

#include "support/fixture.hpp"
#include "support/formula.hpp"

namespace sinter_test {
namespace {

constexpr std::size_t most_edges = 25;
constexpr std::size_t pair_count = most_edges * most_edges;

/// Edge values, each repeated `run` times, so that runs of 1 and of `most_edges` meet every pair.
formula edges(element_type type, std::size_t run) {
    const numbers values = edge_values(type);
    EXPECT_LE(values.size(), most_edges);
    numbers column(pair_count);
    for (std::size_t i = 0; i != pair_count; ++i)
        column[i] = values[i / run % most_edges % values.size()];
    return formula::array(column);
}

/// The operators, and the functions whose types follow theirs.
void add_binary_operations(const formula& a, const formula& b, formulas& outputs) {
    for (const op code : all_operations())
        if (code <= op::abs && arity_of(code) == 2 && model::accepts(code, {a->type, b->type}))
            outputs.push_back({code, {a, b}});
    outputs.push_back({op::where, {formula(op::less, {b, a}), a, b}});
}

SINTER_TEST_SUITE(Operators);

TEST_P(Operators, EachOnEachType) {
    formulas outputs;
    for (const element_type type : all_types) {
        const formula a = edges(type, 1);
        const formula b = edges(type, most_edges);
        add_binary_operations(a, b, outputs);
        for (const op code : {op::negate, op::bit_not, op::logical_not, op::abs})
            if (model::accepts(code, {type})) outputs.push_back({code, {a}});
        outputs.push_back({op::clamp, {a, b, edges(type, 2)}});
        outputs.push_back({op::where, {a, b, edges(type, 2)}});
    }
    EXPECT_TRUE(agrees_with_model(ctx, outputs, pair_count));
}

TEST_P(Operators, EachOnEveryPairOfDifferentTypesSlow) {
    formulas outputs;
    for (const element_type left : all_types) {
        const formula a = edges(left, 1);
        for (const element_type right : all_types)
            if (right != left) add_binary_operations(a, edges(right, most_edges), outputs);
    }
    EXPECT_TRUE(agrees_with_model(ctx, outputs, pair_count));
}

TEST_P(Operators, EveryCast) {
    formulas outputs;
    for (const element_type from : all_types) {
        const formula value = edges(from, 1);
        for (const element_type to : all_types) outputs.push_back(formula::cast(value, to));
    }
    EXPECT_TRUE(agrees_with_model(ctx, outputs, pair_count));
}

// OpenCL's scalars differ from its vectors: true is 1, and small integers are promoted.
TEST_P(Operators, OnValuesThatAreTheSameInEveryLane) {
    using enum element_type;
    random_engine random(1);
    for (int run = 0; run != 30; ++run) {
        formulas outputs;
        for (const element_type type : {boolean, int8, uint16, int64, float32}) {
            const formula a = formula::scalar(random_choice(edge_values(type), random));
            const formula b = formula::array({random_choice(edge_values(type), random)});
            for (const op code : all_operations()) {
                const bool is_call = model::family_of(code) == model::family::math ||
                                     model::family_of(code) == model::family::scaling;
                if (is_call || !model::accepts(code, {type})) continue;
                formulas operands{b, a, b};
                operands.erase(operands.begin(), operands.end() - static_cast<int>(arity_of(code)));
                outputs.emplace_back(code, operands);
            }
            for (const element_type to : {boolean, uint8, int32, float32})
                outputs.push_back(formula::cast(b, to));
        }
        ASSERT_TRUE(agrees_with_model(ctx, outputs, 3));
    }
}

// The tests above bypass the templates. This one ties each symbol to its operation.
TEST_P(Operators, EachSymbolMeansWhatItDoesInCpp) {
    constexpr std::size_t count = 200;
    const std::vector<int> left = tabulate<int>(count, [](int i) { return i % 23 - 9; });
    const std::vector<int> right = tabulate<int>(count, [](int i) { return i % 7 + 1; });
    const auto all = [](auto group, const auto& a, const auto& b) {
        return group(+a, -a, ~a, !a, a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, a << b,
                     a >> b, a == b, a != b, a<b, a <= b, a> b, a >= b, a && b - 1, a || b - 1);
    };
    std::array<sn::vector<int>, 22> got;
    std::apply([](auto&... each) { return sn::tie(each...); }, got) =
        all([](const auto&... each) { return sn::pack(each...); }, sn::vector<int>(left),
            sn::vector<int>(right));

    const auto as_list = [](auto... each) { return std::vector<int>{each...}; };
    for (std::size_t k = 0; k != got.size(); ++k) {
        const auto expected = [&](int i) { return all(as_list, left[i], right[i]).at(k); };
        EXPECT_TRUE(holds(got[k], tabulate<int>(count, expected))) << "operator " << k;
    }
}

}  // namespace
}  // namespace sinter_test
