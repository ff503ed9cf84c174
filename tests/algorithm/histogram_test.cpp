#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include <sinter/algorithm/histogram.hpp>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using counts = std::vector<std::int64_t>;

/// `numpy.linspace(low, high, bins + 1, dtype=T)`
template <class T>
std::vector<T> edges_of(int bins, double low, double high) {
    return tabulate<T>(static_cast<std::size_t>(bins) + 1, [&](int k) {
        const volatile double offset = k * ((high - low) / bins);
        return k == bins ? high : offset + low;
    });
}

template <class T>
counts count_between(const std::vector<T>& values, const std::vector<T>& edges) {
    counts result(edges.size() - 1);
    for (const T value : values)
        if (value >= edges.front() && value <= edges.back())
            ++result[static_cast<std::size_t>(
                std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1)];
    return result;
}

template <class T>
void expect_edges(const sn::context& ctx, int bins, double low, double high) {
    using limits = std::numeric_limits<T>;
    const std::vector<T> edges = edges_of<T>(bins, low, high);
    std::vector<T> values{limits::quiet_NaN(), limits::infinity(), -limits::infinity(), -T{0}};
    for (const T edge : edges)
        values.insert(values.end(), {edge, edge, std::nextafter(edge, limits::max()),
                                     std::nextafter(edge, limits::lowest())});
    EXPECT_TRUE(holds(sn::histogram(sn::vector<T>(ctx, values), bins, low, high),
                      count_between(values, edges)))
        << bins << " bins from " << low << " to " << high;
}

void expect_counts(const sn::context& ctx, std::size_t size, int bins) {
    // Two in three are the same, and some lie outside.
    const auto values = tabulate<float>(
        size, [&](int i) { return i % 3 != 0 ? bins / 2 : i * 37LL % (bins + 4) - 2; });
    EXPECT_TRUE(holds(sn::histogram(sn::vector<float>(ctx, values), bins, 0, bins),
                      count_between(values, edges_of<float>(bins, 0, bins))))
        << size << " elements in " << bins << " bins";
}

SINTER_TEST_SUITE(Histogram);

TEST_P(Histogram, PutsTheNeighboursOfEachEdgeWhereNumPyDoes) {
    expect_edges<float>(ctx, 256, 0, 1);
    expect_edges<float>(ctx, 100, -3, 3);
    expect_edges<float>(ctx, 77, -0.7, 1e-3);
    expect_edges<float>(ctx, 1, 1e20, 3e20);
    expect_edges<double>(ctx, 100, -3.3, 7.7);
    expect_edges<double>(ctx, 49, 0, 1);
}

TEST_P(Histogram, SearchesEdgesThatAreTooCloseOrTooLargeToEstimate) {
    expect_edges<float>(ctx, 100, 1e6, 1e6 + 10);
    expect_edges<float>(ctx, 7, -3e38, 3e38);
}

TEST_P(Histogram, CountsAnySizeIntoAnyNumberOfBins) {
    for (const std::size_t size : {0U, 1U, 15U, 16U, 17U, 2048U, 2049U, 9000U})
        expect_counts(ctx, size, 10);
    for (const int bins : {1, 400, 768, 7000, 12032}) expect_counts(ctx, 2500, bins);
}

TEST_P(Histogram, CountsManyRunsAndGroupsSlow) {
    for (const std::size_t size : {8192U, 8193U, 65536U, 65537U, 1'000'003U})
        for (const int bins : {256, 375, 376, 767, 6143, 6144, 12031, 12032, 100'000})
            expect_counts(ctx, size, bins);
}

TEST_P(Histogram, IsExactOnIntegers) {
    const sn::vector<int> small(counting<int>(12));
    EXPECT_TRUE(holds(sn::histogram(small, 6, 1, 10), {2, 1, 2, 1, 2, 2}));
    EXPECT_TRUE(holds(sn::histogram(small, 3, -0.5, 5.5), {2, 2, 2}));
    EXPECT_TRUE(holds(sn::histogram(small, 3, 4, 4), {0, 1, 0}));

    constexpr std::int64_t big = std::int64_t{1} << 62;
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    const sn::vector<std::int64_t> x = {-most - 1, -1, 0, big - 1, big, big + 1, big + 2, most};
    EXPECT_TRUE(holds(sn::histogram(x, 2, big, big + 2), {1, 2}));
    EXPECT_TRUE(holds(sn::histogram(x, 4, -most - 1, most), {1, 1, 2, 4}));
    EXPECT_TRUE(holds(sn::histogram(x, 4, -1e30, 1e30), {0, 2, 6, 0}));
    EXPECT_TRUE(holds(sn::histogram(x, 2, 1e29, 1e30), {0, 0}));
}

TEST_P(Histogram, TakesExpressionsAndDeviceBounds) {
    const sn::array<float, 2> grid = {{1, 2, 3}, {4, 5, 6}};
    EXPECT_TRUE(holds(sn::histogram(sn::transpose(grid) - 1, 2, 0, sn::max(grid)), {3, 3}));
}

TEST_P(Histogram, TakesUnevenEdges) {
    const sn::vector<float> x = {-1, 0, 0.5, 1, 9, 10, 11, NAN};
    EXPECT_TRUE(holds(sn::histogram(x, sn::vector<float>{0, 1, 1, 10}), {2, 0, 3}));
    for (const std::vector<float>& edges : {std::vector<float>{0, 2, 1}, {0, 1, NAN}, {1}})
        EXPECT_TRUE(throws<sn::range_error>([&] { sn::histogram(x, sn::vector<float>(edges)); },
                                            {"histogram takes"}));
}

TEST_P(Histogram, RefusesBadArguments) {
    const sn::vector<float> x = {1, 2};
    const double infinity = std::numeric_limits<double>::infinity();
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::histogram(x, 0, 0, 1); }, {"bins", "not 0"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::histogram(x, 4, 2, 1); }, {"2 to 1"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::histogram(x, 4, 0, infinity); }, {"finite"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::histogram(x, 4, NAN, 1); }, {"finite"}));
    EXPECT_TRUE(
        throws<sn::range_error>([&] { sn::histogram(x, 99, 1e8, 1e8 + 1); }, {"fewer bins"}));
}

TEST_P(Histogram, BincountCountsAndWeighs) {
    const sn::vector<int> x = {3, 0, 3, 1, 3};
    EXPECT_TRUE(holds(sn::bincount(x), {1, 1, 0, 3}));
    EXPECT_TRUE(holds(sn::bincount(x, 2), {1, 1, 0, 3}));
    EXPECT_TRUE(holds(sn::bincount(x, 6), {1, 1, 0, 3, 0, 0}));
    EXPECT_TRUE(holds(sn::bincount(sn::vector<int>(0)), {}));
    EXPECT_TRUE(holds(sn::bincount(sn::vector<int>(0), 2), {0, 0}));

    // Added in `float`, the ones would be lost.
    const sn::vector<float> weights = {0x1p24F, 0.5F, 1, 2, 1};
    EXPECT_TRUE(holds(sn::bincount(x, weights, 5), {0.5F, 2, 0, 0x1p24F + 2, 0}));
    EXPECT_TRUE(holds(sn::bincount(sn::vector<int>(0), sn::vector<float>(0), 1), {0}));
}

TEST_P(Histogram, BincountRefusesBadArguments) {
    const sn::vector<int> x = {3, -7, 1};
    const sn::vector<float> weights = {1, 2};
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::bincount(x); }, {"found -7"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::bincount(x, -1); }, {"least size"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::bincount(x, weights); }, {"bincount"}));
}

TEST(HistogramWithoutDouble, HasTheSameEdges) {
    const sn::context ctx = changed_context(
        layout::one_device, [](sn::detail::device_info& info) { info.has_double = false; });
    expect_edges<float>(ctx, 100, -3, 3);
    EXPECT_TRUE(holds(sn::histogram(sn::vector<int>(ctx, counting<int>(9)), 2, 0.5, 6.5), {3, 3}));
}

}  // namespace
}  // namespace sinter_test
