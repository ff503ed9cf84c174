#include "support/model.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

// Everything else is compared with the model, so the model is compared with known answers.

namespace sinter_test {
namespace {

template <class... T>
number apply(op code, T... operands) {
    return model::apply(code, {number::of(operands)...});
}

template <class T>
testing::AssertionResult is(number got, T expected) {
    return same_elements({got}, {number::of(expected)});
}

constexpr int int_min = std::numeric_limits<int>::min();
constexpr int int_max = std::numeric_limits<int>::max();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

TEST(Model, FollowsCpp) {
    EXPECT_TRUE(is(apply(op::add, std::uint8_t{200}, std::uint8_t{100}), 300));
    EXPECT_TRUE(is(apply(op::less, -1, 1U), false));
    EXPECT_TRUE(is(apply(op::divide, -7, 2), -3));
    EXPECT_TRUE(is(apply(op::modulo, -7, 2), -1));
    EXPECT_TRUE(is(apply(op::sqrt, 9), 3.0));
    EXPECT_TRUE(is(apply(op::multiply, 3, 0.1F), 3 * 0.1F));
    EXPECT_TRUE(is(apply(op::where, 0.0, 1, 2.5F), 2.5F));
    EXPECT_TRUE(is(apply(op::lround, -2.5F), std::int64_t{-3}));
}

TEST(Model, DefinesWhatCppDoesNot) {
    EXPECT_TRUE(is(apply(op::add, int_max, 1), int_min));
    EXPECT_TRUE(is(apply(op::divide, int_min, -1), int_min));
    EXPECT_TRUE(is(apply(op::abs, int_min), int_min));
    EXPECT_TRUE(is(apply(op::shift_left, 1, 33), 2));
    EXPECT_TRUE(is(apply(op::shift_right, int_min, -1), -1));
    EXPECT_TRUE(is(apply(op::min, 1.0F, not_a_number), not_a_number));
    EXPECT_TRUE(is(model::cast(number::of(1e10), element_type::int32), int_max));
    EXPECT_TRUE(is(model::cast(number::of(-1.5), element_type::uint8), std::uint8_t{0}));
    EXPECT_TRUE(is(model::cast(number::of(not_a_number), element_type::int32), 0));
}

TEST(Model, KnowsOpenClsIntegerFunctions) {
    constexpr std::uint64_t top = ~std::uint64_t{0};
    EXPECT_TRUE(is(apply(op::abs_diff, int_min, int_max), ~0U));
    EXPECT_TRUE(is(apply(op::mad_sat, top, top, top), top));
    EXPECT_TRUE(is(apply(op::mul_hi, top, top), top - 1));
    EXPECT_TRUE(is(apply(op::mul_hi, -2, 3), -1));
    EXPECT_TRUE(is(apply(op::rhadd, int_max, int_max - 1), int_max));
    EXPECT_TRUE(is(apply(op::rotr, std::uint8_t{3}, 9), std::uint8_t{0x81}));
    EXPECT_TRUE(is(apply(op::countr_zero, std::int16_t{0}), 16));
}

TEST(Model, MeasuresUnitsInTheLastPlace) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    EXPECT_EQ(model::ulp_error(number::of(1 + 0x3p-23F), 1), 3);
    EXPECT_EQ(model::ulp_error(number::of(1.0), 1 + 0x1p-53L), 0.5);
    EXPECT_EQ(model::ulp_error(number::of(0.0F), 0x1p-149L), 1);
    EXPECT_EQ(model::ulp_error(number::of(infinity), 1e60L), 0);
    EXPECT_EQ(model::ulp_error(number::of(-0.0F), 0), infinity);
    EXPECT_EQ(model::ulp_error(number::of(not_a_number), 1), infinity);
}

}  // namespace
}  // namespace sinter_test
