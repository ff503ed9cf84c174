#include <cmath>
#include <limits>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using floats = sn::vector<float>;
using doubles = sn::vector<double>;
using ints = sn::vector<int>;

SINTER_TEST_SUITE(HostScalars);

TEST_P(HostScalars, KeepEveryBit) {
    const doubles x = {1.0};
    EXPECT_TRUE(holds(sn::eval(x * (1 + 0x1p-52) - 1), {0x1p-52}));

    using limits = std::numeric_limits<double>;
    for (const double s : {limits::infinity(), -limits::infinity(), limits::quiet_NaN(), -0.0,
                           limits::denorm_min(), limits::max()})
        EXPECT_TRUE(holds(sn::eval(x * s), {s}));

    const sn::vector<std::uint64_t> zero(1);
    EXPECT_TRUE(holds(sn::eval(zero + 0xfedcba9876543211U), {0xfedcba9876543211U}));
}

TEST_P(HostScalars, MixWithOtherTypesInFunctions) {
    const floats three = {3};
    const ints minus_three = {-3};
    floats square;
    floats positive;
    doubles root(1);
    doubles difference;
    sn::tie(square, positive, root, difference) =
        sn::pack(pow(three, 2), max(-three, 0), sqrt(sn::index() + 4), abs(minus_three) - 5);
    EXPECT_TRUE(holds(square, {9}));
    EXPECT_TRUE(holds(positive, {0}));
    EXPECT_TRUE(holds(root, {2}));
    EXPECT_TRUE(holds(difference, {-2}));
}

TEST_P(HostScalars, AFloatingOneTakesThePrecisionOfTheArray) {
    const floats x = {0.1F, 3};
    doubles product;
    doubles chosen;
    doubles beside_ints;
    sn::vector<bool> equal;
    sn::tie(product, chosen, beside_ints, equal) =
        sn::pack(x * 0.1, where(x > 1, x, 0.3), ints{1, 3} * 0.1, x == 0.1);
    EXPECT_TRUE(holds(product, {0.1F * 0.1F, 3 * 0.1F}));
    EXPECT_TRUE(holds(chosen, {0.3F, 3}));
    EXPECT_TRUE(holds(beside_ints, {0.1, 3 * 0.1}));
    EXPECT_TRUE(holds(equal, {true, false}));
}

TEST_P(HostScalars, AnUnsignedOneBesideSignedIntegersIsSigned) {
    const ints x = {-1, 0, 1, 5};
    doubles centred(4);
    doubles halved;
    sn::vector<bool> less;
    sn::tie(centred, halved, less) = sn::pack(sn::index() - x.size() / 2, (x - 3U) / 2U, x < 1U);
    EXPECT_TRUE(holds(centred, {-2, -1, 0, 1}));
    EXPECT_TRUE(holds(halved, {-2, -1, -1, 1}));
    EXPECT_TRUE(holds(less, {true, true, false, false}));
}

TEST_P(HostScalars, OneThatDoesNotFitThrows) {
    ints x = {1, 2};
    EXPECT_TRUE(throws<sn::range_error>([&] { x = x + (std::uint64_t{1} << 63U); },
                                        {"9223372036854775808"}));
    EXPECT_TRUE(holds(x, {1, 2}));

    sn::vector<std::uint8_t> bytes = {1, 200};
    EXPECT_TRUE(throws<sn::range_error>([&] { bytes = add_sat(bytes, 256); }, {"256"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { bytes = sub_sat(bytes, -1); }, {"-1"}));
    EXPECT_TRUE(holds(sn::eval(add_sat(bytes, 100)), {101, 255}));
}

TEST_P(HostScalars, AnElementIsAHostValue) {
    floats x = {2, 4, 6};
    const float first = x[0];
    x = x / first;
    EXPECT_TRUE(holds(x, {1, 2, 3}));
}

}  // namespace
}  // namespace sinter_test
