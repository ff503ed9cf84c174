// Floating reductions on data that a plain loop gets wrong.

#include <limits>
#include <tuple>

#include "support/fixture.hpp"

namespace sinter_test::accuracy {
namespace {

SINTER_TEST_SUITE(Accuracy);

template <class T>
T norm_of(const std::vector<T>& host) {
    return norm(sn::vector<T>(host));
}

template <class T>
void expect_norms_at_every_scale() {
    using limits = std::numeric_limits<T>;
    // Pairs 3 and 4 straddle every threshold that the summation may have.
    for (int exponent = limits::min_exponent - limits::digits; exponent <= limits::max_exponent - 3;
         exponent += sizeof(T) == 4 ? 1 : 2) {
        const T unit = std::ldexp(T{1}, exponent);
        if (exponent < limits::min_exponent && sn::default_context().devices().front().is_gpu())
            continue;  // A GPU may have no subnormal numbers.
        ASSERT_LE(std::abs(norm_of<T>({3 * unit, 0, -4 * unit}) / unit - 5), 10 * limits::epsilon())
            << "2^" << exponent;
    }
    EXPECT_EQ(norm_of<T>({limits::max(), limits::min(), 1}), limits::max());
    EXPECT_EQ(norm_of<T>({limits::max(), limits::max()}), limits::infinity());
    EXPECT_EQ(norm_of<T>({1, -limits::infinity()}), limits::infinity());
    EXPECT_EQ(norm_of<T>({0, 0}), 0);
    EXPECT_TRUE(std::isnan(norm_of<T>({limits::max(), limits::quiet_NaN(), 0})));
}

TEST_P(Accuracy, NormOverflowsAndUnderflowsOnlyWithItsResultSlow) {
    expect_norms_at_every_scale<float>();
    expect_norms_at_every_scale<double>();
}

TEST_P(Accuracy, LongFloatSumsDoNotDriftSlow) {
    const auto sum_of_copies = [](std::int64_t n, float value) {
        return sum(sn::where(sn::arange(n) >= 0, value, 0.0F)).get();
    };
    EXPECT_NEAR(sum_of_copies(100'000'000, 0.1F), 1e7, 10);
    EXPECT_EQ(sum_of_copies(1 << 25, 1), 33'554'432);
}

TEST_P(Accuracy, SumsKeepInfinitiesAndNan) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const auto sum_with = [](float first, float last) {
        std::vector host(3001, 1.0F);
        host.front() = first;
        host.back() = last;
        return sum(sn::vector<float>(host)).get();
    };
    EXPECT_EQ(sum_with(infinity, 1), infinity);
    EXPECT_EQ(sum_with(1, -infinity), -infinity);
    EXPECT_EQ(sum_with(3e38F, 3e38F), infinity);
    EXPECT_TRUE(std::isnan(sum_with(infinity, -infinity)));
    EXPECT_TRUE(std::isnan(sum_with(1, std::nanf(""))));
}

TEST_P(Accuracy, VarianceIsStableWithALargeMean) {
    for (const float centre : {0.0F, 1e4F, -1.6e7F}) {
        const sn::vector<float> x(
            tabulate<float>(30'000, [=](int i) { return centre + static_cast<float>(i % 3 - 1); }));
        EXPECT_NEAR(variance(x), 2.0 / 3, 1e-5) << centre;
    }
    EXPECT_EQ(variance(sn::vector<float>(1001, 3e38F)).get(), 0);
    EXPECT_EQ(variance(sn::vector<float>{5}).get(), 0);
    EXPECT_EQ(variance(sn::vector<float>{1, 3}).get(), 1);
    EXPECT_TRUE(std::isnan(variance(sn::vector<float>{1, std::nanf(""), 3}).get()));
}

TEST_P(Accuracy, VarianceSurvivesAnOutlierInFirstPlace) {
    std::vector host(10'000, 1.0F);
    host.front() = 1e6F + 1;
    const double expected = 1e12 * 1e-4 * (1 - 1e-4);
    EXPECT_NEAR(variance(sn::vector<float>(host)), expected, 1e-5 * expected);
}

TEST_P(Accuracy, FloatingResultsAreRightAndRepeatBitForBit) {
    const auto host = tabulate<double>(20'011, [](int i) { return 1 + std::sin(i) / 64; });
    long double total = 0;
    long double squares = 0;
    long double product = 1;
    for (const long double value : host) {
        total += value;
        squares += value * value;
        product *= value;
    }
    const sn::vector<double> x(host);
    const auto results = [&]() -> std::tuple<double, double, double> {
        return sn::fuse([&] { return std::tuple(mean(x), dot(x, x), prod(x)); });
    };
    const auto first = results();
    EXPECT_NEAR(std::get<0>(first), static_cast<double>(total / 20'011), 1e-15);
    EXPECT_NEAR(std::get<1>(first), static_cast<double>(squares), 2e-11);
    EXPECT_NEAR(std::get<2>(first), static_cast<double>(product), 1e-12);
    for (int run = 0; run != 5; ++run) EXPECT_EQ(results(), first);
}

}  // namespace
}  // namespace sinter_test::accuracy
