#include <malloc.h>

#include <numeric>
#include <thread>

#include <sinter/interop/opencl.hpp>

#include "support/sequences.hpp"

namespace sinter_test {
namespace {

struct pupil {
    std::int16_t year;
    sn::half mark;
    std::array<float, 2> place;
};
SINTER_STRUCT(pupil, year, mark, place);

SINTER_TEST_SUITE(Sorts);

using ints = sn::vector<int>;
using positions = std::vector<std::int64_t>;

/// NaN is last in either direction.
template <class T>
positions stable_order(const std::vector<T>& keys, bool is_descending = false) {
    positions order = counting<std::int64_t>(keys.size());
    std::stable_sort(order.begin(), order.end(), [&](std::int64_t i, std::int64_t j) {
        const auto a = +keys[static_cast<std::size_t>(i)];
        const auto b = +keys[static_cast<std::size_t>(j)];
        if (std::isnan(a) || std::isnan(b)) return !std::isnan(a);
        return is_descending ? b < a : a < b;
    });
    return order;
}

template <class T>
std::vector<T> taken(const std::vector<T>& values, const positions& order) {
    std::vector<T> result;
    for (const std::int64_t at : order) result.push_back(values[static_cast<std::size_t>(at)]);
    return result;
}

/// Whether these are the keys and their first positions, in stable order. It takes linear time.
template <class T>
testing::AssertionResult is_stable_sort(const std::vector<T>& given, const std::vector<T>& keys,
                                        const std::vector<int>& origins) {
    for (std::size_t i = 0; i != given.size(); ++i) {
        const auto origin = static_cast<std::size_t>(origins[i]);
        const bool follows = i == 0 || keys[i - 1] < keys[i] ||
                             (keys[i - 1] == keys[i] && origins[i - 1] < origins[i]);
        if (!follows || origin >= given.size() || given[origin] != keys[i])
            return testing::AssertionFailure() << "at " << i << " of " << given.size();
    }
    return testing::AssertionSuccess();
}

template <class T>
testing::AssertionResult sorts_pairs(const sn::context& ctx, const std::vector<T>& host) {
    sn::vector<T> keys(ctx, host);
    ints origins(ctx, counting<int>(host.size()));
    sn::sort_by_key(keys, origins);
    return is_stable_sort(host, keys.to_host(), origins.to_host());
}

void expect_every_pattern_sorted(const sn::context& ctx, std::size_t size) {
    std::vector<int> rising = counting<int>(size);
    EXPECT_TRUE(sorts_pairs(ctx, scrambled<int>(size, 7)));
    EXPECT_TRUE(sorts_pairs(ctx, rising));
    EXPECT_TRUE(sorts_pairs(ctx, std::vector(rising.rbegin(), rising.rend())));
    // These tie with what fills a last tile.
    EXPECT_TRUE(sorts_pairs(ctx, std::vector(size, std::numeric_limits<int>::max())));
}

TEST_P(Sorts, PairsAreSortedStably) {
    for (const std::size_t size : {0U, 1U, 2U, 17U, 1025U})
        EXPECT_TRUE(sorts_pairs(ctx, scrambled<int>(size)));
    EXPECT_TRUE(sorts_pairs(ctx, scrambled<int>(static_cast<std::size_t>(sort_tile(ctx)) + 1)));
}

TEST_P(Sorts, TiedSortedReversedAndEqualKeys) { expect_every_pattern_sorted(ctx, 100); }

TEST_P(Sorts, ManyTilesSlow) {
    const auto cores = static_cast<std::int64_t>(policy_of(ctx).compute_units);
    const std::int64_t many = has_groups(ctx) ? 33 : cores * detail::tuning::cpu_runs_per_core;
    for (const std::size_t size : sizes_round(sort_tile(ctx), {1, 2, 5, many}))
        EXPECT_TRUE(sorts_pairs(ctx, scrambled<int>(size)));
    expect_every_pattern_sorted(ctx, static_cast<std::size_t>(6 * sort_tile(ctx)) + 3);
    // More tiles than run at once, and more keys than two rounds of samples tell apart.
    EXPECT_TRUE(sorts_pairs(ctx, scrambled<int>(policy_of(ctx).ptx ? 9'000'001 : 2'500'001)));
    if (policy_of(ctx).ptx) expect_every_pattern_sorted(ctx, 5'000'001);
}

TEST(SortShapes, AllAgreeSlow) {
    for (const sn::context& ctx : every_shape(layout::split)) {
        for (const std::size_t size : sizes_round(sort_tile(ctx), {2, 7}))
            EXPECT_TRUE(sorts_pairs(ctx, scrambled<int>(size)));
        expect_every_pattern_sorted(ctx, static_cast<std::size_t>(4 * sort_tile(ctx)));
    }
}

TEST_P(Sorts, WideKeysSlow) {
    std::vector<std::size_t> sizes = sizes_round(sort_tile(ctx, 8), {1, 3});
    sizes.insert(sizes.end(), {33, 257, 450'000});
    for (const std::size_t size : sizes)
        EXPECT_TRUE(sorts_pairs(ctx, scrambled<std::uint64_t>(size)));
}

TEST_P(Sorts, NanIsLastAndZerosTieAndKeepTheirSigns) {
    const std::size_t size = ctx.devices().front().info().is_simulator ? 1000 : 10'000;
    std::vector<float> host = scrambled<float>(size, 2001);
    for (std::size_t i = 0; i != size; ++i) host[i] = (host[i] - 1000) * (i % 2 == 0 ? 1.F : -1.F);
    for (std::size_t i = 0; i < size; i += 100) host[i] = i % 200 == 0 ? NAN : -NAN;
    std::ranges::copy(std::array{0.0F, -0.0F, INFINITY, -INFINITY, 0.0F, -0.0F, 1e-45F, -1e-45F},
                      &host[1]);
    sn::vector<float> x(host);
    sn::sort(x);
    EXPECT_TRUE(has_bytes(x, taken(host, stable_order(host))));
}

/// Arbitrary bits, which include NaNs and subnormals, with the limits and both zeros among them.
template <class T>
void expect_type_sorted(const sn::context& ctx, bool is_descending) {
    using limits = std::numeric_limits<T>;
    const auto size = static_cast<std::size_t>(sort_tile(ctx)) + 77;
    std::vector<T> host(size);
    std::memcpy(static_cast<void*>(host.data()), scrambled<std::uint8_t>(size * sizeof(T)).data(),
                size * sizeof(T));
    const std::array<T, 6> edges{limits::max(), limits::lowest(),     limits::infinity(),
                                 T{},           static_cast<T>(-0.0), limits::quiet_NaN()};
    for (std::size_t i = 0; i < size; i += 50) host[i] = edges.at(i / 50 % edges.size());
    sn::vector<T> x(ctx, host);
    if (is_descending)
        sn::sort(x, sn::descending);
    else
        sn::sort(x);
    EXPECT_TRUE(has_bytes(x, taken(host, stable_order(host, is_descending))))
        << typeid(T).name() << (is_descending ? " descending" : "");
}

TEST(SortedTypes, EveryNumberSlow) {
    const sn::context ctx = shared_context(layout::one_device);
    expect_type_sorted<std::int8_t>(ctx, false);
    expect_type_sorted<std::uint8_t>(ctx, true);
    expect_type_sorted<std::int16_t>(ctx, true);
    expect_type_sorted<std::uint16_t>(ctx, false);
    expect_type_sorted<std::uint32_t>(ctx, true);
    expect_type_sorted<std::int64_t>(ctx, true);
    expect_type_sorted<double>(ctx, false);
    expect_type_sorted<sn::bfloat16>(ctx, false);
    expect_type_sorted<sn::half>(shared_context(layout::split), true);

    sn::vector<bool> flags(ctx, {true, false, true, false, false});
    sn::sort(flags);
    EXPECT_TRUE(holds(flags, {false, false, false, true, true}));
}

TEST(SortedTypes, RecordsCompareMemberByMemberSlow) {
    const sn::context ctx = shared_context(layout::one_device);
    using complex = std::complex<float>;
    sn::vector<complex> z(ctx, std::vector<complex>{{2, 1}, {1, 5}, {1, -2}});
    sn::sort(z);
    EXPECT_TRUE(has_bytes(z, {{1, -2}, {1, 5}, {2, 1}}));

    const std::vector<pupil> host{{2, 1, {0, 1}}, {1, 3, {0, 0}}, {2, 1, {0, 0}}, {2, -1, {9, 9}}};
    sn::vector<pupil> school(ctx, host);
    sn::sort(school);
    EXPECT_TRUE(has_bytes(school, taken(host, {1, 3, 2, 0})));
}

TEST_P(Sorts, AFieldIsTheKeyOfItsOwnStructsSlow) {
    std::vector<pupil> host;
    for (const int year : scrambled<int>(static_cast<std::size_t>(sort_tile(ctx, 12)) + 9, 12))
        host.push_back({static_cast<std::int16_t>(year), 1, {static_cast<float>(host.size()), 2}});
    sn::vector<pupil> school(host);
    sn::sort_by_key(field(school, &pupil::year), school);
    std::ranges::stable_sort(host, {}, &pupil::year);
    EXPECT_TRUE(has_bytes(school, host));
}

TEST_P(Sorts, AnExpressionGivesItsOrderSlow) {
    for (const std::size_t size : {33U, 257U, 450'000U}) {
        std::vector<std::uint64_t> host = scrambled<std::uint64_t>(size);
        for (std::uint64_t& next : host) next &= 0xf0000f0fffffffff;
        const sn::vector<std::uint64_t> x(host);
        for (std::uint64_t& next : host) next >>= 32;
        EXPECT_TRUE(has_bytes(sn::argsort(x >> 32, std::greater<std::uint64_t>()),
                              stable_order(host, true)));
    }
}

// Each pass that computes the keys must round them alike.
TEST(SortInputs, ComputedKeysGiveAPermutationSlow) {
    const sn::context ctx = shared_context(layout::one_device);
    constexpr std::size_t size = 300'007;
    sn::rng random(1);
    const sn::vector<float> a(ctx, random.normal<float>(size));
    const sn::vector<float> b(ctx, random.normal<float>(size));
    positions order = sn::argsort(a * b + sin(a) * (b + 3)).to_host();
    std::sort(order.begin(), order.end());
    EXPECT_TRUE(order == counting<std::int64_t>(size));
}

TEST_P(Sorts, AViewLeavesTheRestAlone) {
    ints keys = {9, 8, 7, 6, 5, 4};
    ints values = {0, 1, 2, 3, 4, 5};
    sn::sort_by_key(keys(sn::range(3, 6)), values(sn::range(3, 6)));
    EXPECT_TRUE(holds(keys, {9, 8, 7, 4, 5, 6}));
    EXPECT_TRUE(holds(values, {0, 1, 2, 5, 4, 3}));
}

TEST_P(Sorts, StridedViewsAndWrappedMemorySlow) {
    std::vector<int> host{5, 0, 3, 0, 9, 0, 1};
    auto wrapper = sn::wrap_host(ctx, host);
    sn::sort(reverse(wrapper)(sn::range(0, 7, 2)));
    ctx.finish();
    EXPECT_EQ(host, (std::vector{9, 0, 5, 0, 3, 0, 1}));
    sn::sort(wrapper);
    ctx.finish();
    EXPECT_EQ(host, (std::vector{0, 0, 0, 1, 3, 5, 9}));
}

TEST_P(Sorts, AlongEachAxisSlow) {
    constexpr std::size_t rows = 300;
    const std::vector<int> host = scrambled<int>(rows * 7, 5);
    positions expected;
    for (auto row = host.begin(); row != host.end(); row += 7)
        std::ranges::copy(stable_order(std::vector(row, row + 7)), std::back_inserter(expected));
    EXPECT_TRUE(holds(sn::argsort(reshape(ints(host), rows, 7)), expected));

    sn::matrix<int> table = {{3, 1, 2}, {0, 5, 2}};
    EXPECT_TRUE(holds(sn::argsort(table, sn::axis{0}), {1, 0, 0, 0, 1, 1}));
    sn::sort(table, sn::axis{0});
    EXPECT_TRUE(holds(table, {0, 1, 2, 3, 5, 2}));
    sn::sort(table);
    EXPECT_TRUE(holds(table, {0, 1, 2, 2, 3, 5}));
}

TEST_P(Sorts, SeveralKeysAndSeveralValuesSlow) {
    ints major = {2, 1, 2, 1, 2};
    ints minor = {5, 7, 3, 7, 5};
    ints origins = {0, 1, 2, 3, 4};
    sn::vector<sn::double4> wide(5);
    wide = origins;
    EXPECT_TRUE(holds(sn::argsort(sn::pack(major, minor)), {1, 3, 2, 0, 4}));
    sn::sort_by_key(sn::tie(major, minor), sn::tie(origins, wide));
    EXPECT_TRUE(holds(major, {1, 1, 2, 2, 2}));
    EXPECT_TRUE(holds(minor, {7, 7, 3, 5, 5}));
    EXPECT_TRUE(holds(origins, {1, 3, 2, 0, 4}));
    EXPECT_EQ(wide.to_host()[1], (sn::double4{3, 3, 3, 3}));
}

TEST_P(Sorts, IndicesMayHave64BitsSlow) {
    const std::int64_t size = 2 * sort_tile(ctx, 8) + 5;
    EXPECT_TRUE(has_bytes(sn::argsort(sn::cast<int>(-wide_positions(size))),
                          tabulate<std::int64_t>(static_cast<std::size_t>(size),
                                                 [&](int i) { return size - 1 - i; })));
}

TEST_P(Sorts, ViewsAndKeptExpressionsSeeTheResult) {
    ints keys = {3, 1, 2};
    ints blank(3);
    const auto backwards = reverse(keys);
    EXPECT_TRUE(holds(eval(backwards), {2, 1, 3}));
    sn::sort_by_key(blank, keys);
    EXPECT_TRUE(holds(keys, {3, 1, 2}));
    sn::sort_by_key(keys, blank);
    EXPECT_TRUE(holds(eval(backwards), {3, 2, 1}));
    EXPECT_TRUE(holds(blank, {0, 0, 0}));
}

TEST_P(Sorts, KeysMayBeTheirOwnValuesSlow) {
    ints keys = {3, 1, 2};
    sn::sort_by_key(keys, keys);
    EXPECT_TRUE(holds(keys, {1, 2, 3}));
}

TEST_P(Sorts, FuseKeepsTheOrderOfReadersAndWriters) {
    ints keys = {3, 1, 2};
    ints before(3);
    ints after(3);
    sn::fuse([&] {
        keys *= 2;
        before = keys;
        ints local = keys + 1;
        sn::sort_by_key(keys, local);
        after = local + keys;
    });
    EXPECT_TRUE(holds(before, {6, 2, 4}));
    EXPECT_TRUE(holds(after, {5, 9, 13}));
}

TEST_P(Sorts, FaultsStayWithTheirValuesSlow) {
    const ints divisors = {1, 0, 2};
    ints keys = 6 / divisors;
    ints values(3, 1);
    sn::sort_by_key(keys, values);
    EXPECT_TRUE(throws<sn::range_error>([&] { values.to_host(); }));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::argsort(6 / divisors).to_host(); }));
}

TEST_P(Sorts, BadArgumentsThrowBeforeAnythingIsWritten) {
    ints keys = {3, 1, 2};
    ints values(3);
    ints longer(4);
    ints foreign(fresh_context(layout::one_device), 3);
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::sort_by_key(keys, longer); }, {"3", "4"}));
    EXPECT_TRUE(throws<sn::device_error>([&] { sn::sort_by_key(keys, foreign); }));
    EXPECT_TRUE(throws<sn::error>([&] { sn::sort(keys, sn::axis{1}); }, {"axis"}));
    {
        const auto mapped = values.map(0);
        EXPECT_TRUE(throws<sn::error>([&] { sn::sort_by_key(keys, values); }, {"mapped"}));
    }
    EXPECT_TRUE(holds(keys, {3, 1, 2}));

    sn::matrix<int> none(0, 3);
    sn::sort(none, sn::axis{0});
    EXPECT_EQ(sn::argsort(none).shape(), none.shape());
}

TEST(SortTargets, ReadOnlyValuesLeaveTheKeysAloneSlow) {
    const sn::context ctx = shared_context(layout::one_device);
    ints keys(ctx, {3, 1, 2});
    ints values(ctx, {0, 1, 2});
    const detail::storage_handle& data = values.storage();
    data->shared = detail::sharing::handed_out;
    data->access = detail::kernel_access::read_only;
    EXPECT_TRUE(throws<sn::error>([&] { sn::sort_by_key(keys, values); }, {"read-only"}));
    EXPECT_TRUE(holds(keys, {3, 1, 2}));
}

TEST_P(Sorts, NoKeyReachesTheHostAndOneCopySuffices) {
    const sn::context fresh = fresh_context(GetParam());
    ints keys(fresh, scrambled<int>(500));
    ints values(fresh, keys.to_host());
    const sn::statistics before = fresh.stats();
    sn::sort_by_key(keys, values);
    const sn::statistics after = fresh.stats();
    EXPECT_EQ(after.bytes_to_host, before.bytes_to_host);
    // Each part also has its samples and their ranks.
    EXPECT_LE(after.allocations - before.allocations, fresh.size() == 1 ? 2 : 4 * fresh.size());
}

TEST_P(Sorts, RepeatingHoldsNoMoreMemorySlow) {
    ints keys(scrambled<int>(1000));
    ints values(1000);
    const auto heap_after = [&](int turns) {
        for (int k = 0; k != turns; ++k) sn::sort_by_key(keys, values);
        ctx.finish();
        return mallinfo2().uordblks;
    };
    const int turns = ctx.size() == 1 ? 10'000 : 400;
    const std::size_t heap = heap_after(turns / 4);
    const std::uint64_t allocations = ctx.stats().allocations;
    const std::uint64_t programs = programs_of(ctx);
    EXPECT_LT(heap_after(turns), heap + (1 << 20));
    EXPECT_EQ(ctx.stats().allocations, allocations);
    EXPECT_EQ(programs_of(ctx), programs);
}

TEST_P(Sorts, ThreadsShareAContext) {
    std::vector<std::jthread> threads;
    for (std::size_t k = 0; k != 3; ++k)
        threads.emplace_back([this, k] { expect_every_pattern_sorted(ctx, 40'000 + k); });
}

TEST(SortNames, DoNotClashWithTheStandardLibrarys) {
    std::vector<sn::half> host = {3, 1, 2};
    sort(host.begin(), host.end());
    sort(host.begin(), host.end(), std::greater<>());
    EXPECT_EQ(host, (std::vector<sn::half>{3, 2, 1}));
    sn::vector<std::complex<float>> none;
    sort(none, std::greater<>());
    sort(none, std::ranges::less(), sn::axis{0});
}

}  // namespace
}  // namespace sinter_test
