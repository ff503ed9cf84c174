#include <cmath>
#include <limits>
#include <numbers>

#include "support/fixture.hpp"
#include "support/formula.hpp"

namespace sinter_test {
namespace {

/// Special values, then ordinary ones. They lie side by side in vectors, where a runtime's branch
/// for one lane can spoil the others.
numbers special_values(element_type type) {
    numbers values = edge_values(type);
    for (const double value : {2.0,    -2.0,   -3.0,  -0.5,   1.5,    2.5,
                               0.75,   -0.999, 1.001, 1e-5,   -1e-20, std::numbers::pi,
                               -10.0,  35.0,   88.5,  -103.5, 171.0,  709.5,
                               -744.0, 1e22,   -3e37})
        values.push_back(model::cast(number::of(value), type));
    return values;
}

number ordinary_value(element_type type, random_engine& random) {
    const double fraction = static_cast<double>(random() >> 11U) * 0x1p-52 - 1;
    constexpr std::array scales{1.0, 1.0, 4.0, 30.0, 1e4, 1e-3};
    return model::cast(number::of(fraction * random_choice(scales, random)), type);
}

/// Every pair of special values, then ordinary values alone, then ordinary among arbitrary ones.
struct floating_operands {
    explicit floating_operands(element_type type) {
        random_engine random(1);
        std::vector<numbers> columns = combinations({special_values(type), special_values(type)});
        columns.push_back(random_values(type, columns[0].size(), random));
        for (numbers& column : columns) {
            for (int k = 0; k != 600; ++k) {
                const bool is_arbitrary = k >= 300 && random_below(3, random) == 0;
                column.push_back(is_arbitrary ? random_value(type, random)
                                              : ordinary_value(type, random));
            }
            reals.push_back(formula::array(column));
        }
        size = columns[0].size();

        constexpr std::array counts{0,  1,   -1,  2,    -2,  3,     -3,   4,    7,
                                    24, -53, 127, -149, 300, -1074, 2000, -2000};
        numbers column(size);
        for (std::size_t i = 0; i != size; ++i) column[i] = number::of(counts[i % counts.size()]);
        exponents.push_back(formula::array(column));
    }

    formula apply(op code) const {
        if (model::family_of(code) == model::family::scaling)
            return {code, {reals[0], exponents[0]}};
        return {code, {reals.begin(), reals.begin() + static_cast<int>(arity_of(code))}};
    }

    formulas reals;
    formulas exponents;
    std::size_t size = 0;
};

testing::AssertionResult are_accurate(const sn::context& ctx, element_type type,
                                      const std::function<bool(op)>& chosen) {
    const floating_operands operands(type);
    formulas outputs;
    for (const op code : all_operations())
        if (chosen(code)) outputs.push_back(operands.apply(code));
    return agrees_with_model(ctx, outputs, operands.size);
}

bool is_floating_function(op code) {
    const model::family kind = model::family_of(code);
    return kind == model::family::math || kind == model::family::scaling ||
           kind == model::family::classification;
}

SINTER_TEST_SUITE(Functions);

TEST_P(Functions, OfFloatsAreWithinOpenClsBounds) {
    EXPECT_TRUE(are_accurate(ctx, element_type::float32, is_floating_function));
}

TEST_P(Functions, OfDoublesAreWithinOpenClsBoundsSlow) {
    EXPECT_TRUE(are_accurate(ctx, element_type::float64, is_floating_function));
}

TEST_P(Functions, PiFunctionsGiveTheSpecifiedZeros) {
    if (is_simulated_badly(ctx, op::sinpi)) GTEST_SKIP() << "the simulator's are inexact";
    const sn::vector<double> x = {0, -0.0, 1, -1, 2, -2};
    std::array<sn::vector<double>, 4> got;
    sn::tie(got[0], got[1], got[2], got[3]) =
        sn::pack(sinpi(x), cospi(x + 0.5), tanpi(x), atanpi(x * 0));
    EXPECT_TRUE(holds(got[0], {0, -0.0, 0, -0.0, 0, -0.0}));
    EXPECT_TRUE(holds(got[1], {0, 0, 0, 0, 0, 0}));
    EXPECT_TRUE(holds(got[2], {0, -0.0, -0.0, 0, 0, -0.0}));
    EXPECT_TRUE(holds(got[3], {0, -0.0, 0, -0.0, 0, -0.0}));
}

TEST_P(Functions, NothingPastTheEndOfAnArrayChangesItsElements) {
    // The pool hands the memory of the first array, padding and all, to the second.
    EXPECT_EQ(sn::vector<float>(std::vector(16 * ctx.size(), 1e30F)).size(), 16 * ctx.size());
    const sn::vector<float> small(std::vector(ctx.size(), 1e-5F));
    for (const float sine : sn::eval(sin(small)).to_host()) EXPECT_FLOAT_EQ(sine, 1e-5F);
}

TEST_P(Functions, DivisionAndSqrtAreCorrectlyRoundedWhereOffered) {
    for (const element_type type : {element_type::float32, element_type::float64})
        EXPECT_TRUE(are_accurate(ctx, type,
                                 [](op code) { return code == op::divide || code == op::sqrt; }));
}

TEST_P(Functions, PowByAnyScalarIsWithinTheBoundWithOneKernel) {
    random_engine random(1);
    formulas bases;
    for (const element_type type : {element_type::float32, element_type::float64}) {
        numbers values = special_values(type);
        while (values.size() != 300) values.push_back(ordinary_value(type, random));
        bases.push_back(formula::array(values));
    }
    numbers exponents = special_values(element_type::float32);
    for (int k = -4; k != 19; ++k) exponents.push_back(number::of(static_cast<float>(k)));

    std::uint64_t programs = 0;
    for (const number exponent : exponents) {
        const formula scalar = formula::scalar(exponent);
        ASSERT_TRUE(agrees_with_model(
            ctx, {{op::pow, {bases[0], scalar}}, {op::pow, {bases[1], scalar}}}, 300));
        if (programs == 0) programs = programs_of(ctx);
    }
    EXPECT_EQ(programs_of(ctx), programs);
}

TEST_P(Functions, OfIntegersAreExact) {
    constexpr std::size_t size = 700;
    random_engine random(1);
    formulas outputs;
    for (const element_type type : all_types) {
        if (is_floating(type)) continue;
        std::vector<numbers> columns = combinations({edge_values(type), edge_values(type)});
        columns.emplace_back();
        formulas operands;
        for (numbers& column : columns) {
            while (column.size() != size) column.push_back(random_value(type, random));
            operands.push_back(formula::array(column));
        }
        for (const op code : all_operations())
            if (model::family_of(code) == model::family::integer_function)
                outputs.push_back(
                    {code,
                     {operands.begin(), operands.begin() + static_cast<int>(arity_of(code))}});
    }
    EXPECT_TRUE(agrees_with_model(ctx, outputs, size));
}

TEST_P(Functions, MathOnIntegersIsInDouble) {
    const formula wide = formula::array(edge_values(element_type::int64));
    const formula bytes = formula::cast(wide, element_type::uint8);
    const formula single = formula::cast(wide, element_type::float32);
    EXPECT_TRUE(agrees_with_model(ctx,
                                  {{op::sqrt, {wide}},
                                   {op::floor, {wide}},
                                   {op::isnan, {bytes}},
                                   {op::hypot, {single, bytes}},
                                   {op::ldexp, {bytes, bytes}}},
                                  wide->values.size()));
}

TEST_P(Functions, AreFoundByLookupAndBeatTheStandardLibrarys) {
    using std::abs, std::clamp, std::max, std::min, std::sqrt;
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const sn::vector<float> x = {-4, 9, nan, 1};
    sn::vector<float> y = {1, 2, 3, nan};
    std::array<sn::vector<float>, 6> got;
    sn::tie(got[0], got[1], got[2], got[3], got[4], got[5]) = sn::pack(
        min(x, y), max(x, x), max(-x, -y), fmin(x, y), clamp(x, y, y), floor(sqrt(abs(x)) + 0.5));
    EXPECT_TRUE(holds(got[0], {-4, 2, nan, nan}));
    EXPECT_TRUE(holds(got[1], {-4, 9, nan, 1}));
    EXPECT_TRUE(holds(got[2], {4, -2, nan, nan}));
    EXPECT_TRUE(holds(got[3], {-4, 2, 3, 1}));
    EXPECT_TRUE(holds(got[4], {1, 2, nan, nan}));
    EXPECT_TRUE(holds(got[5], {2, 3, nan, 1}));
}

TEST_P(Functions, FpclassifyIsTheHosts) {
    std::vector<double> host;
    for (const number value : edge_values(element_type::float64))
        host.push_back(value.as<double>());
    EXPECT_TRUE(holds(sn::eval(fpclassify(sn::vector<double>(host))),
                      tabulate<int>(host.size(), [&](int i) { return std::fpclassify(host[i]); })));
}

TEST_P(Functions, ContractionCanBeForbidden) {
    // The square is 1 + 2^-11 + 2^-24, whose last bit only a contracted product keeps.
    const sn::vector<float> x(
        shared_context(GetParam(), {.contract = false, .shape = test_options().shape}), 100,
        1 + 0x1p-12F);
    sn::vector<float> separate;
    sn::vector<float> fused;
    sn::tie(separate, fused) = sn::pack(x * x - 1, fma(x, x, -1));
    EXPECT_TRUE(holds(separate, std::vector(100, 0x1p-11F)));
    EXPECT_TRUE(holds(fused, std::vector(100, 0x1p-11F + 0x1p-24F)));
}

}  // namespace
}  // namespace sinter_test
