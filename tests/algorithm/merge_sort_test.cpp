#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "support/fixture.hpp"

namespace sinter_test {

struct wide_key {
    double rank;
    std::int64_t first;
    std::int64_t second;
};
SINTER_STRUCT(wide_key, rank, first, second);

namespace {

using keys = std::vector<std::uint64_t>;

const auto by_top_half = [](const auto& a, const auto& b) { return (a >> 32) < (b >> 32); };

/// The low halves differ, so that an unstable order shows.
keys with_top_halves(std::size_t size, const std::function<std::uint64_t(int)>& top) {
    return tabulate<std::uint64_t>(
        size, [&](int i) { return top(i) << 32 | (static_cast<std::uint32_t>(i) * 2654435761U); });
}

keys random_keys(std::size_t size, std::uint64_t distinct) {
    std::mt19937_64 random(size);
    return with_top_halves(size, [&](int) { return random() % distinct; });
}

void expect_sorts(keys host) {
    sn::vector<std::uint64_t> x(host);
    sn::sort(x, by_top_half);
    std::ranges::stable_sort(host, by_top_half);
    EXPECT_TRUE(x.to_host() == host) << host.size() << " keys";
}

void expect_sorts_patterns(std::size_t size) {
    expect_sorts(random_keys(size, 7));
    expect_sorts(with_top_halves(size, [](int i) { return i; }));
    expect_sorts(with_top_halves(size, [](int i) { return 1'000'000 - i; }));
    expect_sorts(with_top_halves(size, [](int) { return 5; }));
}

/// Several parts may refuse such an order, but must keep the elements too.
template <class Order>
void expect_permutes(const std::vector<float>& host, const Order& order) {
    sn::vector<float> x(host);
    sn::vector<int> origins(counting<int>(host.size()));
    try {
        sn::sort_by_key(x, origins, order);
    } catch (const sn::error& failure) {
        EXPECT_GT(x.context().size(), 1U);
        EXPECT_NE(std::string(failure.what()).find("strict weak order"), std::string::npos);
    }
    std::vector<int> found = origins.to_host();
    const auto origin_of = [&](int i) {
        return host.at(static_cast<std::size_t>(found[static_cast<std::size_t>(i)]));
    };
    EXPECT_TRUE(holds(x, tabulate<float>(host.size(), origin_of)));
    std::ranges::sort(found);
    EXPECT_TRUE(found == counting<int>(host.size())) << host.size() << " keys";
}

void expect_survives_nan(std::size_t size) {
    std::mt19937_64 random(size);
    expect_permutes(
        tabulate<float>(
            size, [&](int) { return random() % 5 == 0 ? NAN : static_cast<float>(random() % 99); }),
        [](const auto& a, const auto& b) { return a <= b; });
}

SINTER_TEST_SUITE(MergeSort);

TEST_P(MergeSort, SortsByTheTopHalfStably) {
    for (const std::size_t size : {0U, 1U, 2U, 4U, 5U, 6U, 33U, 257U, 1280U, 1281U, 4097U})
        expect_sorts(random_keys(size, size / 2 + 1));
    expect_sorts_patterns(300);
}

TEST_P(MergeSort, SortsAroundEveryTileAndRunSlow) {
    for (const std::size_t tile : {1280U, 2304U, 4096U})
        for (const std::size_t tiles : {1U, 2U, 3U, 8U})
            for (const std::size_t size : {tile * tiles - 1, tile * tiles, tile * tiles + 1})
                expect_sorts_patterns(size);
    // One group finds the starts of 255 tiles.
    for (const std::size_t size : {255U * 1280, 255U * 1280 + 1, 450'000U, 255U * 2304 + 1})
        expect_sorts(random_keys(size, 100'000));
}

TEST_P(MergeSort, MovesItemsWithKeysFromAnExpression) {
    const keys host = random_keys(4200, 50);
    std::vector<std::int64_t> expected = counting<std::int64_t>(host.size());
    std::ranges::stable_sort(expected, by_top_half,
                             [&](std::int64_t i) { return ~host[static_cast<std::size_t>(i)]; });
    EXPECT_TRUE(holds(sn::argsort(~sn::vector<std::uint64_t>(host), by_top_half), expected));
}

TEST_P(MergeSort, SortsWideKeysWithWideItemsSlow) {
    std::vector<wide_key> host;
    for (int i = 0; i != 9000; ++i) host.push_back({static_cast<double>(i * 37 % 101), i, -i});
    sn::vector<wide_key> x(host);
    sn::vector<std::complex<double>> items =
        sn::cast<std::complex<double>>(sn::arange(static_cast<int>(host.size())));
    sn::sort_by_key(x, items, [](const auto& a, const auto& b) {
        return sn::field(a, &wide_key::rank) > sn::field(b, &wide_key::rank);
    });
    std::ranges::stable_sort(host, std::greater<>(), &wide_key::rank);
    const auto sorted = x.to_host();
    const auto moved = items.to_host();
    for (std::size_t i = 0; i != host.size(); ++i) {
        ASSERT_EQ(sorted[i].second, host[i].second);
        ASSERT_EQ(moved[i], static_cast<double>(host[i].first));
    }
}

TEST_P(MergeSort, KeepsEveryElementUnderABadComparator) {
    expect_survives_nan(100);
    expect_survives_nan(5000);
}

TEST_P(MergeSort, KeepsEveryElementOfManyTilesUnderABadComparatorSlow) {
    expect_survives_nan(300'000);
    SINTER_FUNCTION(bool, tosses, (float, a)(float, b),
                    return (as_uint(a) * 2654435761u ^ as_uint(b) * 40503u) * 2246822519u >> 31;);
    for (const std::size_t size : {50U, 9000U, 100'000U})
        expect_permutes(counting<float>(size), tosses);
}

TEST_P(MergeSort, ComparesOnlyElementsSlow) {
    // Two zeros from the padding would make this loop for ever.
    SINTER_FUNCTION(bool, has_fewer_zeros, (int, a)(int, b),
                    while (a % 2 == 0 && b % 2 == 0) a /= 2, b /= 2;
                    return b % 2 == 0;);
    const auto zeros = [](int value) { return value & -value; };
    std::vector<int> host = tabulate<int>(5003, [](int i) { return i + 1; });
    sn::vector<int> x(host);
    sn::sort(x, has_fewer_zeros);
    std::ranges::stable_sort(host, {}, zeros);
    EXPECT_TRUE(holds(x, host));
}

}  // namespace
}  // namespace sinter_test
