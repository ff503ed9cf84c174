#include <cmath>
#include <limits>
#include <sstream>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

SINTER_TEST_SUITE(Half);

using sn::bfloat16;
using sn::half;

template <class T, class Given>
void expect_rounding_of_the_host(const sn::vector<T>& rounded, const std::vector<Given>& given) {
    const std::vector<T> got = rounded.to_host();
    for (std::size_t i = 0; i != given.size(); ++i) {
        if (std::isnan(given[i]))
            ASSERT_TRUE(std::isnan(static_cast<float>(got[i])));
        else
            ASSERT_EQ(got[i].bits, T(given[i]).bits) << std::hexfloat << given[i];
    }
}

template <class T>
void expect_every_value() {
    const auto all =
        tabulate<T>(65536, [](int i) { return std::bit_cast<T>(static_cast<std::uint16_t>(i)); });
    // At, just below and just above the middle between neighbours.
    std::vector<float> floats(all.begin(), all.end());
    std::vector<double> doubles(all.begin(), all.end());
    for (std::size_t i = 0; i + 1 != all.size(); ++i) {
        const double middle = (doubles[i] + doubles[i + 1]) / 2;
        const auto narrow = static_cast<float>(middle);
        doubles.insert(doubles.end(), {middle, middle * (1 - 1e-15), middle * (1 + 1e-15)});
        floats.insert(floats.end(),
                      {narrow, std::nextafter(narrow, 0.0F), std::nextafter(narrow, 2 * narrow)});
    }
    floats.insert(floats.end(), {65519.99F, 65520.0F, 3.4e38F, 1e-45F});
    doubles.insert(doubles.end(), {65519.99999999, 1e300, -1e-300, 0x1.feffffffffp127});
    const auto integers = tabulate<std::int32_t>(floats.size(), [](int i) {
        return (i % 2 == 0 ? 1 : -1) * ((i / 6 % 30000 << 16) + i % 3 - 1);
    });

    EXPECT_TRUE(holds(sn::vector<float>(sn::vector<T>(all)), {all.begin(), all.end()}));
    sn::vector<T> of_floats, of_doubles, of_integers;
    sn::tie(of_floats, of_doubles, of_integers) =
        sn::pack(sn::vector<float>(floats), sn::vector<double>(doubles), sn::vector<int>(integers));
    expect_rounding_of_the_host(of_floats, floats);
    expect_rounding_of_the_host(of_doubles, doubles);
    expect_rounding_of_the_host(of_integers, integers);
}

TEST(HalfValues, SlowEveryHalfConvertsAsOnTheHost) { expect_every_value<half>(); }
TEST(HalfValues, SlowEveryBfloat16ConvertsAsOnTheHost) { expect_every_value<bfloat16>(); }

std::string printed(const auto& value) {
    std::ostringstream out;
    out << value;
    return out.str();
}

TEST_P(Half, ComputesInFloatAndRoundsWhenStored) {
    sn::vector<half> h = {2048, 0.5, 60000};
    sn::vector<bfloat16> b(std::vector<double>{1, 257, -3});
    static_assert(std::is_same_v<decltype(h * b + 1.0)::value_type, float>);
    sn::vector<float> wide, rounded;
    sn::vector<std::uint16_t> bits;
    sn::tie(wide, rounded, bits, h, b) =
        sn::pack(h * 2 + 1, sn::cast<half>(h + 1), sn::bit_cast<std::uint16_t>(b), h * 2 + 1, h);
    EXPECT_TRUE(holds(wide, {4097, 2, 120001}));
    EXPECT_TRUE(holds(rounded, {2048, 1.5, 60000}));
    EXPECT_TRUE(holds(bits, {0x3f80, 0x4380, 0xc040}));
    EXPECT_EQ(printed(h), "[4096 2 inf]");
    EXPECT_EQ(printed(b), "[2048 0.5 59904]");
}

TEST_P(Half, FuseKeepsTheRoundingOfALocal) {
    sn::vector<float> x = {2049, 1};
    sn::fuse([&] {
        const sn::vector<half> stored = x;
        x -= stored;
    });
    EXPECT_TRUE(holds(x, {1, 0}));
}

TEST_P(Half, ElementsViewsAndReductions) {
    sn::vector<half> h(std::vector<float>(5000, 1));
    h[0] = 3;
    h[1] += h[0];
    h(sn::range(1, 4)) = sn::neighbor(h, -1)(sn::range(1, 4));
    EXPECT_EQ(h[2], 4.0F);
    sn::scalar<float> total, greatest;
    sn::fuse([&] {
        total = sn::sum(h);
        greatest = sn::max(h);
    });
    EXPECT_EQ(total.get(), 5007);
    EXPECT_EQ(greatest.get(), 4);
    EXPECT_EQ(sn::cast<half>(total).get(), 5008.0F);
}

}  // namespace
}  // namespace sinter_test
