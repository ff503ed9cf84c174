#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include <sinter/base/half.hpp>

namespace {

using sinter::bfloat16;
using sinter::half;

/// Each finite value, and the points at and beside the middle between it and the next.
template <class T>
void expect_nearest_even() {
    using limits = std::numeric_limits<T>;
    const auto value_of = [](int bits) -> double {
        if (bits == limits::infinity().bits) return std::ldexp(1.0, limits::max_exponent);
        return std::bit_cast<T>(static_cast<std::uint16_t>(bits));
    };
    for (int bits = 0; bits != limits::infinity().bits; ++bits) {
        const double middle = (value_of(bits) + value_of(bits + 1)) / 2;
        ASSERT_EQ(T(value_of(bits)).bits, bits);
        ASSERT_EQ(T(-value_of(bits)).bits, bits + 0x8000);
        ASSERT_EQ(T(std::nextafter(middle, 0)).bits, bits);
        ASSERT_EQ(T(middle).bits, bits + bits % 2);
        ASSERT_EQ(T(std::nextafter(middle, 1e300)).bits, bits + 1);
    }
    EXPECT_EQ(T(1e300).bits, limits::infinity().bits);
    EXPECT_EQ(T(INFINITY).bits, limits::infinity().bits);
    EXPECT_TRUE(std::isnan(static_cast<float>(T(NAN))));
}

TEST(HostHalf, RoundsToNearestEven) {
    expect_nearest_even<half>();
    expect_nearest_even<bfloat16>();
}

TEST(HostHalf, Limits) {
    using narrow = std::numeric_limits<half>;
    EXPECT_EQ(narrow::max(), 65504.0F);
    EXPECT_EQ(narrow::lowest(), -65504.0F);
    EXPECT_EQ(narrow::min(), 0x1p-14F);
    EXPECT_EQ(narrow::denorm_min(), 0x1p-24F);
    EXPECT_EQ(narrow::epsilon(), 0x1p-10F);
    static_assert(narrow::digits10 == 3 && narrow::max_digits10 == 5 &&
                  narrow::min_exponent10 == -4 && narrow::max_exponent10 == 4);
    using wide = std::numeric_limits<bfloat16>;
    EXPECT_EQ(wide::max(), 0x1.fep127F);
    EXPECT_EQ(wide::min(), 0x1p-126F);
    EXPECT_EQ(wide::epsilon(), 0x1p-7F);
    EXPECT_EQ(wide::round_error(), 0.5F);
}

TEST(HostHalf, UpdatesRoundEachTime) {
    half value = 2048;
    value += 1;
    EXPECT_EQ(value, 2048.0F);
    value -= 1;
    value *= 2;
    value /= 4;
    EXPECT_EQ(value, 1023.5F);
}

}  // namespace
