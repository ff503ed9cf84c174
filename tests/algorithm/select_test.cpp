#include <thread>

#include "support/sequences.hpp"

namespace sinter_test {
namespace {

struct reading {
    std::int16_t sensor;
    sn::half level;
    std::array<float, 2> place;
};
SINTER_STRUCT(reading, sensor, level, place);

SINTER_TEST_SUITE(Selections);

using ints = sn::vector<int>;

/// Keeps none, few, half and all.
void expect_compressed(const sn::context& ctx, const std::vector<std::size_t>& sizes,
                       const std::vector<int>& limits = {0, 1, 50, 100}) {
    for (const std::size_t size : sizes) {
        const std::vector<int> host = scrambled<int>(size, 100);
        const ints x(ctx, host);
        for (const int limit : limits) {
            std::vector<int> expected;
            for (const int next : host)
                if (next < limit) expected.push_back(next);
            EXPECT_TRUE(has_bytes(sn::compress(x, x < limit), expected)) << size;
        }
    }
}

void expect_reduced(const sn::context& ctx, const std::vector<int>& keys) {
    const std::vector<int> values = scrambled<int>(keys.size());
    std::vector<int> heads;
    std::vector<std::int64_t> totals;
    for (std::size_t i = 0; i != keys.size(); ++i) {
        if (i == 0 || keys[i] != keys[i - 1]) {
            heads.push_back(keys[i]);
            totals.push_back(0);
        }
        totals.back() += values[i];
    }
    const auto [groups, sums] = sn::reduce_by_key(ints(ctx, keys), ints(ctx, values));
    EXPECT_TRUE(has_bytes(groups, heads)) << keys.size();
    EXPECT_TRUE(has_bytes(sums, totals)) << keys.size();
}

/// For `int` keys and 64-bit totals, which a work-item takes in pairs.
std::int64_t tile_of_runs(const sn::context& ctx) {
    if (!has_groups(ctx)) return scan_tile(ctx);
    const std::int64_t pair = 2 * (policy_of(ctx).ptx ? policy_of(ctx).scan_group_size : 256);
    return std::max(pair, scan_tile(ctx, 12) / pair * pair);
}

TEST_P(Selections, CompressAgreesWithCopyIf) {
    expect_compressed(ctx, small_sizes(scan_tile(ctx)), {50});
    expect_compressed(ctx, {static_cast<std::size_t>(scan_tile(ctx)) + 1}, {0, 1, 100});
}

TEST_P(Selections, RunsAreReducedAcrossTilesAndParts) {
    for (const std::size_t size : small_sizes(tile_of_runs(ctx))) {
        expect_reduced(ctx, keys_in_runs(size));
        if (size % 16 != 1) continue;
        expect_reduced(ctx, std::vector<int>(size, 4));
        expect_reduced(ctx, counting<int>(size));
    }
}

TEST_P(Selections, ManyTilesSlow) {
    expect_compressed(ctx, large_scan_sizes(ctx, scan_tile(ctx)), {30});
    for (const std::size_t size : large_scan_sizes(ctx, tile_of_runs(ctx)))
        expect_reduced(ctx, keys_in_runs(size));
}

TEST(SelectionShapes, AllAgreeSlow) {
    for (const sn::context& ctx : every_shape(layout::split)) {
        expect_compressed(ctx, sizes_round(scan_tile(ctx), {2, 7}), {1, 50});
        expect_reduced(ctx, keys_in_runs(300'007));
    }
}

TEST(SelectionShapes, WithLittleMemoryTheyCountFirstSlow) {
    const sn::context ctx = changed_context(
        layout::one_device, [](detail::device_info& info) { info.memory_bytes = 4 << 20; });
    expect_compressed(ctx, {200'003});
    expect_reduced(ctx, keys_in_runs(200'003));
}

TEST_P(Selections, AResultIsAnOrdinaryArray) {
    const ints x(counting<int>(100));
    ints kept = sn::compress(x, x < 37);
    kept += 1;
    EXPECT_EQ(sn::sum(kept).get(), 37 * 38 / 2);
    EXPECT_EQ(sn::sum(sn::compress(x, x < 0)).get(), 0);
}

TEST_P(Selections, OnlyTheirSizeReachesTheHost) {
    const ints x(counting<int>(100));
    const sn::statistics before = ctx.stats();
    EXPECT_EQ(sn::compress(x, x < 90).size(), 90U);
    EXPECT_LE(ctx.stats().bytes_to_host - before.bytes_to_host, 8 * ctx.size());
    EXPECT_LE(ctx.stats().launches - before.launches, ctx.size());
}

TEST_P(Selections, MasksGuardValuesAndOtherFaultsThrow) {
    const ints divisors = {1, 0, 2, 0, 3};
    EXPECT_TRUE(holds(sn::compress(6 / divisors, divisors != 0), {6, 3, 2}));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::compress(6 / divisors, divisors != 1); }));
    EXPECT_TRUE(holds(sn::compress(6 / divisors, divisors != 0), {6, 3, 2}));
}

TEST_P(Selections, AFaultInsideFuseLosesNoOtherStatementSlow) {
    const ints divisors = {1, 0, 2, 0, 3};
    ints other(5);
    sn::fuse([&] {
        other += 1;
        const ints local = 6 / divisors;
        EXPECT_TRUE(throws<sn::range_error>([&] { sn::compress(local, local < 3); }));
        other += 1;
    });
    EXPECT_TRUE(holds(other, {2, 2, 2, 2, 2}));
}

TEST_P(Selections, MatricesAreTakenInRowMajorOrderAndBroadcastSlow) {
    const sn::matrix<int> table = {{1, 0, 3}, {3, 5, 0}};
    EXPECT_TRUE(holds(sn::nonzero(table), {0, 2, 3, 4}));
    EXPECT_TRUE(holds(sn::compress(table, ints{1, 0, 1}), {1, 3, 3, 0}));
    EXPECT_TRUE(holds(sn::unique(table), {1, 0, 3, 5, 0}));
}

TEST_P(Selections, PartitionIsStableSlow) {
    const ints x = {5, 2, 8, 1, 9, 3};
    const auto [mixed, count] = sn::partition(x, x < 4);
    EXPECT_TRUE(holds(mixed, {2, 1, 3, 5, 8, 9}));
    EXPECT_EQ(count, 3U);
    for (const int limit : {0, 10}) {
        const auto [same, all_or_none] = sn::partition(x, x < limit);
        EXPECT_TRUE(holds(same, x.to_host()));
        EXPECT_EQ(all_or_none, limit == 0 ? 0U : 6U);
    }
}

TEST_P(Selections, RunsCompareAsEqualityDoesSlow) {
    const auto [values, lengths] = sn::run_lengths(sn::vector<float>{-0.0F, 0, NAN, NAN, 1, 1, 1});
    EXPECT_TRUE(holds(values, {-0.0F, NAN, NAN, 1}));
    EXPECT_TRUE(holds(lengths, {2, 1, 1, 3}));
}

TEST_P(Selections, AnOperatorKeepsItsOrderAndIndicesMayHave64BitsSlow) {
    const auto positions = wide_positions(140'000);
    const auto [groups, lasts] =
        sn::reduce_by_key(positions / 50'000, positions, [](auto /*unused*/, auto b) { return b; });
    EXPECT_TRUE(holds(groups, {0, 1, 2}));
    EXPECT_TRUE(holds(lasts, {49'999, 99'999, 139'999}));
    EXPECT_TRUE(holds(sn::nonzero(positions % 60'000 == 1), {1, 60'001, 120'001}));
}

SINTER_FUNCTION(int, halvings, (int, n), int k = 0; for (; n != 1; ++k) n /= 2; return k;);

TEST_P(Selections, AFunctionRunsOnlyWhereTheMaskHoldsSlow) {
    const ints x = {8, 0, 1, -3, 5};
    EXPECT_TRUE(holds(sn::compress(halvings(x), x > 0), {3, 0, 2}));
}

/// Keeps every third of arbitrary bytes.
template <class T>
void expect_bytes_kept() {
    const std::vector<std::uint8_t> bytes = scrambled<std::uint8_t>(3001 * sizeof(T));
    std::vector<T> host(3001);
    std::memcpy(static_cast<void*>(host.data()), bytes.data(), bytes.size());
    std::vector<T> expected;
    for (std::size_t i = 0; i < host.size(); i += 3) expected.push_back(host[i]);
    const sn::vector<T> x(shared_context(layout::one_device), host);
    EXPECT_TRUE(has_bytes(sn::compress(x, sn::index() % 3 == 0), expected));
    EXPECT_TRUE(has_bytes(sn::partition(x, sn::index() % 3 < 3).first, host));
}

TEST(SelectedTypes, KeepTheirBitsSlow) {
    expect_bytes_kept<std::int8_t>();
    expect_bytes_kept<sn::half>();
    expect_bytes_kept<sn::uchar4>();
    expect_bytes_kept<std::complex<double>>();
    expect_bytes_kept<reading>();
    expect_bytes_kept<sn::long4>();
}

TEST(SelectedTypes, KeysMayBeBooleansAndSumsOf16BitFloatsAreFloatsSlow) {
    const sn::context ctx = shared_context(layout::one_device);
    const sn::vector<sn::half> ones(ctx, 3000, 1);
    const auto [groups, sums] = sn::reduce_by_key(ints(ctx, counting<int>(3000)) < 2501, ones);
    EXPECT_TRUE(holds(groups, {true, false}));
    EXPECT_TRUE(holds(sums, std::vector<float>{2501, 499}));
}

TEST_P(Selections, EmptyIsOrdinaryAndBadArgumentsThrow) {
    const ints none;
    EXPECT_TRUE(sn::nonzero(none).empty());
    EXPECT_TRUE(sn::unique(sn::matrix<int>(3, 0)).empty());
    EXPECT_TRUE(sn::run_lengths(none).second.empty());
    EXPECT_TRUE(sn::partition(none, none > 0).first.empty());

    const ints x(6);
    const ints foreign(fresh_context(layout::one_device), 6);
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::compress(x, ints(5)); }));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::reduce_by_key(x, ints(1)); }));
    EXPECT_TRUE(throws<sn::device_error>([&] { sn::compress(x, foreign); }));
}

TEST_P(Selections, ThreadsShareAContext) {
    std::vector<std::jthread> threads;
    for (std::size_t k = 0; k != 3; ++k)
        threads.emplace_back([this, k] { expect_compressed(ctx, {70'000 + k, 100 * k}); });
}

TEST(SelectionNames, DoNotClashWithTheStandardLibrarys) {
    std::vector<sn::half> host = {3, 3, 1};
    host.erase(unique(host.begin(), host.end()), host.end());
    partition(host.begin(), host.end(), [](float value) { return value < 2; });
    EXPECT_EQ(host, (std::vector<sn::half>{1, 3}));
    EXPECT_TRUE(unique(sn::vector<std::complex<float>>()).empty());
}

}  // namespace
}  // namespace sinter_test
