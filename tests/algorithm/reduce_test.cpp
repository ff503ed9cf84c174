#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include "support/fixture.hpp"

// Reductions are gathered into one `fuse` wherever possible, because each kernel takes a build.

namespace sinter_test::reductions {
namespace {

SINTER_TEST_SUITE(Reduce);

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// Round the widths of lanes, groups and chunks; the first leave parts empty.
constexpr std::array<std::size_t, 9> sizes{1, 2, 15, 16, 17, 257, 1024, 4099, 20'011};

template <class T>
auto extremes_of(const sn::vector<T>& x) {
    return sn::fuse([&] { return std::tuple(min(x), max(x), argmin(x), argmax(x)); });
}

template <class T>
testing::AssertionResult has_the_extremes_of_the_host(const sn::context& ctx,
                                                      const std::vector<T>& host) {
    const auto least = std::ranges::min_element(host);
    const auto greatest = std::ranges::max_element(host);
    const std::tuple expected(*least, *greatest, least - host.begin(), greatest - host.begin());
    const std::tuple<T, T, std::int64_t, std::int64_t> got = extremes_of(sn::vector<T>(ctx, host));
    if (got == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "of " << host.size() << ": " << testing::PrintToString(got) << ", not "
           << testing::PrintToString(expected);
}

template <class Result, class T>
constexpr bool is_scalar_of = std::is_same_v<Result, sn::scalar<T>>;

template <class T>
const sn::vector<T>& some();

static_assert(is_scalar_of<decltype(sum(some<bool>())), std::int64_t>);
static_assert(is_scalar_of<decltype(sum(some<std::int8_t>())), std::int64_t>);
static_assert(is_scalar_of<decltype(sum(some<std::uint64_t>())), std::uint64_t>);
static_assert(is_scalar_of<decltype(sum(some<float>())), float>);
static_assert(is_scalar_of<decltype(max(some<std::uint8_t>())), std::uint8_t>);
static_assert(is_scalar_of<decltype(mean(some<int>())), double>);
static_assert(is_scalar_of<decltype(norm(some<float>())), float>);
static_assert(is_scalar_of<decltype(argmin(some<float>())), std::int64_t>);

TEST_P(Reduce, IntegersAreExactInSixtyFourBits) {
    for (const std::size_t n : sizes) {
        const auto host =
            tabulate<int>(n, [](int i) { return 2'000'000'011 - i % 97 * 30'000'000LL; });
        std::int64_t total = 0;
        std::uint64_t product = 1;
        std::int64_t products = 0;
        std::int64_t negatives = 0;
        for (const std::int64_t value : host) {
            total += value;
            product *= static_cast<std::uint64_t>(value);
            products += value * (value >> 20);
            negatives += value < 0 ? 1 : 0;
        }
        const sn::vector<int> x(host);
        const auto [got_total, got_product, got_products, got_negatives, got_mean] = sn::fuse(
            [&] { return std::tuple(sum(x), prod(x), dot(x, x >> 20), count(x < 0), mean(x)); });
        SCOPED_TRACE(n);
        EXPECT_EQ(got_total.get(), total);
        EXPECT_EQ(got_product.get(), static_cast<std::int64_t>(product));
        EXPECT_EQ(got_products.get(), products);
        EXPECT_EQ(got_negatives.get(), negatives);
        EXPECT_DOUBLE_EQ(got_mean, static_cast<double>(total) / static_cast<double>(n));
    }
}

TEST_P(Reduce, NarrowIntegersSumPastThirtyTwoBitsSlow) {
    const std::int64_t n = 20'000'003;
    const sn::vector<std::uint8_t> bytes(n, 255);
    const auto [of_bytes, of_shorts, of_bools] = sn::fuse([&] {
        return std::tuple(sum(bytes), sum(sn::cast<std::int16_t>(bytes * -128)), sum(bytes > 0));
    });
    EXPECT_EQ(static_cast<std::int64_t>(of_bytes.get()), 255 * n);
    EXPECT_EQ(of_shorts.get(), 255 * n * -128);
    EXPECT_EQ(of_bools.get(), n);
}

TEST_P(Reduce, ExtremesAreTheFirstOfTheirValue) {
    for (const std::size_t n : sizes) {
        const auto wave = [](int i) { return (i * 37 + 50) % 101 - 120; };
        EXPECT_TRUE(has_the_extremes_of_the_host(ctx, tabulate<float>(n, wave)));
        EXPECT_TRUE(has_the_extremes_of_the_host(ctx, tabulate<std::int8_t>(n, wave)));
    }
}

TEST_P(Reduce, ExtremesMayBeTheLimitsOfTheType) {
    EXPECT_TRUE(has_the_extremes_of_the_host(ctx, std::vector(37, -infinity)));
    EXPECT_TRUE(has_the_extremes_of_the_host(ctx, std::vector(37, infinity)));
    EXPECT_TRUE(has_the_extremes_of_the_host(ctx, std::vector<std::int8_t>(37, -128)));
    EXPECT_TRUE(has_the_extremes_of_the_host(ctx, std::vector<std::int8_t>(37, 127)));
}

TEST_P(Reduce, TheFirstNanIsEveryExtreme) {
    const auto expect_nan_at = [](const std::vector<float>& host, std::int64_t position) {
        const auto [least, greatest, least_at, greatest_at] = extremes_of(sn::vector<float>(host));
        EXPECT_TRUE(std::isnan(least.get())) << position;
        EXPECT_TRUE(std::isnan(greatest.get())) << position;
        EXPECT_EQ(least_at.get(), position);
        EXPECT_EQ(greatest_at.get(), position);
    };
    std::vector<float> host{not_a_number, 3, 4, 1, 9};
    for (std::int64_t position = 0; position != 5; ++position) {
        expect_nan_at(host, position);
        std::rotate(host.begin(), host.end() - 1, host.end());
    }
    host = counting<float>(5000);
    host[1234] = host[1235] = host[4000] = not_a_number;
    expect_nan_at(host, 1234);
}

TEST_P(Reduce, EverySizeWithCappedWorkGroupsSlow) {
    for (const std::size_t cap : {0U, 1U, 12U, 64U}) {
        const sn::context capped = shared_context(
            GetParam(), {.shape = cap == 0 ? sn::kernel_shape::cpu : sn::kernel_shape::gpu,
                         .max_group_size = cap});
        for (std::size_t n = 1; n <= 300; ++n)
            ASSERT_EQ(max(sn::vector<int>(capped, counting<int>(n))).get(), n - 1) << "cap " << cap;
    }
}

TEST_P(Reduce, TheGpuShapeFoldsStatesOfSeveralWordsAcrossGroupsSlow) {
    const sn::context gpu = shared_context(GetParam(), {.shape = sn::kernel_shape::gpu});
    const double n = 300'007;
    const sn::vector<double> x(gpu, counting<double>(300'007));
    const auto [spread, at] = sn::fuse([&] { return std::pair(variance(x), argmax(x)); });
    EXPECT_NEAR(spread, (n * n - 1) / 12, 1e-14 * n * n);
    EXPECT_EQ(at.get(), 300'006);
}

TEST_P(Reduce, AnyAllAndCountSeeOneElementAnywhere) {
    const auto truths_of = [](const std::vector<float>& host) {
        const sn::vector<float> x(host);
        return std::tuple<bool, bool, bool, std::int64_t>(
            sn::fuse([&] { return std::tuple(any(x), all(x), all(x == 0), count(x)); }));
    };
    EXPECT_EQ(truths_of(std::vector(101, -0.0F)), std::tuple(false, false, true, 0));
    EXPECT_EQ(truths_of(std::vector(101, 0.25F)), std::tuple(true, true, false, 101));
    for (const std::size_t position : {0U, 50U, 100U}) {
        std::vector host(101, 0.0F);
        host[position] = not_a_number;
        EXPECT_EQ(truths_of(host), std::tuple(true, false, false, 1)) << position;
    }
}

TEST_P(Reduce, EmptyIsOrdinary) {
    for (const sn::vector<float>& x : {sn::vector<float>(), sn::vector<float>(0)}) {
        EXPECT_EQ(sum(x).get(), 0);
        EXPECT_EQ(prod(x).get(), 1);
        EXPECT_EQ(dot(x, x).get(), 0);
        EXPECT_EQ(norm(x).get(), 0);
        EXPECT_EQ(count(x).get(), 0);
        EXPECT_FALSE(any(x));
        EXPECT_TRUE(all(x));
        EXPECT_TRUE(allclose(x, x));
        EXPECT_TRUE(std::isnan(mean(x).get()));
        EXPECT_TRUE(std::isnan(variance(x).get()));
        EXPECT_EQ(reduce(x, 7, std::plus<>()).get(), 7);
        EXPECT_TRUE(throws<sn::shape_error>([&] { min(x); }, {"min"}));
        EXPECT_TRUE(throws<sn::shape_error>([&] { max(x); }, {"max"}));
        EXPECT_TRUE(throws<sn::shape_error>([&] { argmin(x); }, {"argmin"}));
        EXPECT_TRUE(throws<sn::shape_error>([&] { argmax(x); }, {"argmax"}));
    }
}

TEST_P(Reduce, AllcloseIsNumPys) {
    const auto close = [](float a, float b, auto... tolerances) {
        const sn::vector<float> left = {1, a};
        const sn::vector<float> right = {1, b};
        return allclose(left, right, tolerances...).get();
    };
    EXPECT_TRUE(close(1000, 1000.005F));
    EXPECT_FALSE(close(1000, 1000.02F));
    EXPECT_TRUE(close(0, 5e-9F));
    EXPECT_TRUE(close(infinity, infinity));
    EXPECT_FALSE(close(1, infinity));
    EXPECT_FALSE(close(-infinity, infinity));
    EXPECT_FALSE(close(not_a_number, not_a_number));
    EXPECT_TRUE(close(1, 2, 0.5, 0.0));  // The tolerance is relative to the right side.
    EXPECT_FALSE(close(2, 1, 0.5, 0.0));
}

TEST_P(Reduce, AUsersOperatorNeedsNoIdentityAndTakesTheInitialValueOnce) {
    constexpr std::int64_t prime = 1'000'003;
    for (const std::size_t n : sizes) {
        const auto host = tabulate<std::int64_t>(n, [](int i) { return i + 2; });
        const sn::vector<std::int64_t> x(host);
        const auto modular = [=](const auto& a, const auto& b) { return a * b % prime; };
        const auto [total, product] = sn::fuse(
            [&] { return std::pair(reduce(x, 1000, std::plus<>()), reduce(x, 5, modular)); });
        EXPECT_EQ(total.get(), std::accumulate(host.begin(), host.end(), std::int64_t{1000})) << n;
        EXPECT_EQ(product.get(),
                  std::accumulate(host.begin(), host.end(), std::int64_t{5}, modular))
            << n;
    }
}

TEST_P(Reduce, AUsersOperatorAndInitialValueMayHoldDeviceScalars) {
    const sn::vector<int> x = {2, 3, 4, 5, 7};
    const sn::scalar<int> seven = max(x);
    const auto saturating = [&](const auto& a, const auto& b) { return min(a + b, 4 * seven); };
    EXPECT_EQ(reduce(x, seven - 4, saturating).get(), 24);
    EXPECT_EQ(reduce(x, seven + 4, saturating).get(), 28);
}

TEST_P(Reduce, ARefusedOperatorThrowsAtOnceInsideFuse) {
    sn::vector<int> x = {2, 3, 4, 5, 7};
    const sn::scalar<int> seven = max(x);
    const auto may_fault = [&](const auto& a, const auto& b) { return (a + b) % seven; };
    sn::fuse([&] {
        x += 1;
        EXPECT_TRUE(throws<sn::error>([&] { reduce(x, 0, may_fault); }, {"host scalar"}));
    });
    EXPECT_TRUE(holds(x, {3, 4, 5, 6, 8}));
}

TEST_P(Reduce, MismatchedOperandsThrow) {
    const sn::vector<float> x(5);
    EXPECT_TRUE(throws<sn::shape_error>([&] { dot(x, sn::vector<float>(7)); }, {"5", "7"}));
    const sn::vector<float> foreign(fresh_context(layout::one_device), 5);
    EXPECT_TRUE(throws<sn::device_error>([&] { dot(x, foreign); }));
}

TEST_P(Reduce, AMatrixReducesWholeInRowMajorOrder) {
    sn::matrix<float> a(7, 5);
    std::vector host(35, 1.0F);
    host[4 * 5 + 3] = 9;
    a.from_host(host);
    const auto [total, at] = sn::fuse([&] { return std::pair(sum(a), argmax(a)); });
    EXPECT_EQ(total.get(), 43);
    EXPECT_EQ(at.get(), 23);
}

TEST_P(Reduce, PositionsPassThirtyTwoBitsSlow) {
    const std::int64_t n = (std::int64_t{1} << 32) + 5;
    EXPECT_EQ(sn::max(sn::arange(n)).get(), n - 1);
}

TEST_P(Reduce, AFaultReachesItsOwnResultOnly) {
    const sn::vector<int> n = {6, 6, 6, 6};
    const sn::vector<int> d = {1, 2, 0, 3};
    const auto [faulty, guarded] =
        sn::fuse([&] { return std::pair(sum(n / d), sum(where(d != 0, n / d, 0))); });
    EXPECT_EQ(guarded.get(), 11);
    EXPECT_THROW(faulty.get(), sn::range_error);
}

}  // namespace
}  // namespace sinter_test::reductions
