#include <algorithm>
#include <boost/preprocessor/repetition/repeat.hpp>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <optional>
#include <thread>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

struct particle {
    char tag;
    double mass;
};
SINTER_STRUCT(particle, tag, mass);

// It never returns from 0, so a lane that should not run hangs the test.
SINTER_FUNCTION(int, steps, (long, n), int k = 0; for (; n != 1; ++k) n = n % 2 ? 3 * n + 1 : n / 2;
                return k;);
SINTER_FUNCTION(int, look, (int, i)(const int*, t), return t[i];);

int steps_from(std::int64_t n) {
    int k = 0;
    for (; n != 1; ++k) n = n % 2 != 0 ? 3 * n + 1 : n / 2;
    return k;
}

std::vector<int> steps_up_to(std::size_t n) {
    return tabulate<int>(n, [](int i) { return steps_from(i + 1); });
}

int total_of(const std::vector<int>& values) { return std::reduce(values.begin(), values.end()); }

sn::context gpu_shaped(layout parts) {
    sn::context_options options = test_options();
    options.shape = sn::kernel_shape::gpu;
    return shared_context(parts, options);
}

SINTER_TEST_SUITE(UserFunctions);

TEST_P(UserFunctions, LoopsRunOnNoPadding) {
    for (const std::size_t n : {1U, 2U, 37U, 300U}) {
        sn::vector<int> z(n);
        z = steps(sn::index() + 1);
        EXPECT_TRUE(holds(z, steps_up_to(n)));
        const sn::vector<int> x(tabulate<int>(n, [](int i) { return i + 1; }));
        EXPECT_EQ(sn::sum(steps(x)).get(), total_of(steps_up_to(n)));
    }
}

TEST_P(UserFunctions, ConditionsKeepLanesFromACall) {
    const sn::vector<int> x = {3, 0, 6, 0, 1};
    const sn::vector<int> backwards = {1, 0, 6, 0, 3};
    const auto kept = steps(x);
    const sn::vector<int> z = sn::where(x == 0, -1, kept) + 100 * (x > 0 && steps(x) > 7) +
                              1000 * (x == 0 || steps(x) == 0) +
                              sn::where(backwards > 0, 10000 * sn::reverse(kept), 0);
    EXPECT_TRUE(holds(z, {7, 999, 80108, 999, 71000}));
}

TEST_P(UserFunctions, AnOperatorOfReduceMeetsNoAbsentValue) {
    SINTER_FUNCTION(int, divisor, (int, a)(int, b), while (a != b) if (a > b) a -= b; else b -= a;
                    return a;);
    const sn::vector<int> x = {84, 126, 210};
    EXPECT_EQ(sn::reduce(x, 28, divisor).get(), 14);
}

TEST(UserFunction, NumbersMeanWhatTheyDoInCpp) {
    SINTER_FUNCTION(double, turn, (double, x), return isnan(NAN) ? x * M_PI : 0;);
    SINTER_FUNCTION(long long, wide, (std::uint8_t, byte)(bool, negates),
                    const std::int64_t parts[2] = {1LL << 40, 1'000};  // a comment, with a comma
                    long long a = parts[0], b = parts[1] * (long long)sizeof(long long);
                    if (negates) return -a; else return a + b + (uint8_t)(byte + 1););
    SINTER_FUNCTION(bool, is_odd, (int, n), return n & 1 ? 2 : 0;);
    const sn::vector<int> x = {1, 254, 2};
    sn::vector<double> angles(3);
    sn::vector<std::int64_t> z(3);
    sn::tie(angles, z) = sn::pack(turn(x), wide(x + 1, is_odd(x)));
    EXPECT_EQ(angles.to_host()[2], 2 * std::numbers::pi);
    constexpr std::int64_t large = std::int64_t{1} << 40;
    EXPECT_TRUE(holds(z, {-large, large + 8000, large + 8004}));
}

void expect_records_pass(const sn::context& ctx) {
    using complex = std::complex<float>;
    SINTER_FUNCTION(particle, heavier, (particle, p)(sn::half, by), particle q = p; q.mass *= by;
                    ++q.tag; return q;);
    SINTER_FUNCTION(complex, turned, (complex, z)(sn::int3, v), complex w = z;
                    for (int k = 0; k != v.z; ++k) w = (float2)(-w.y, w.x); return w;);
    SINTER_FUNCTION(sn::int3, spread, (int, n), return (int3)(n, 2 * n, n + 1););
    sn::vector<particle> p(ctx, std::vector<particle>{{'a', 1.5}, {'b', 2.5}, {'c', 3}});
    const sn::vector<sn::half> by(ctx, std::vector<sn::half>{2.0F, 0.5F, 1.0F});
    sn::vector<complex> z(ctx, std::vector<complex>{{1, 2}, {1, 2}, {1, 2}});
    sn::tie(p, z) = sn::pack(heavier(p, by), turned(z, spread(sn::index())));
    EXPECT_EQ(p.to_host()[1].tag, 'c');
    EXPECT_EQ(p.to_host()[1].mass, 1.25);
    EXPECT_EQ(z.to_host(), (std::vector<complex>{{-2, 1}, {-1, -2}, {2, -1}}));
}

TEST_P(UserFunctions, RecordsPassInAndOut) { expect_records_pass(ctx); }

TEST(UserFunction, AFaultyBodyThrowsAndSpoilsNothing) {
    SINTER_FUNCTION(int, unknown, (int, x), return no_such_name(x););
    SINTER_FUNCTION(int, unfinished, (int, x), if (x > 1) return x;);
    sn::vector<int> z = {1, 2, 3};
    EXPECT_TRUE(throws<sn::build_error>([&] { z = unknown(z); }, {"no_such_name", "error"}));
    EXPECT_TRUE(throws<sn::build_error>([&] { z = unfinished(z); }, {"unfinished", "return"}));
    z = z + z;
    EXPECT_TRUE(holds(z, {2, 4, 6}));
}

TEST(UserFunction, ANewBodyUnderAnOldNameRuns) {
    // Each context has only the disk cache in common with the others.
    for (const int added : {1, 2, 1}) {
        const sn::function<int(int)> f("f", {"x"}, "return x + " + std::to_string(added) + "; //");
        sn::vector<int> z(fresh_context(layout::one_device), std::vector{10});
        z = f(z);
        EXPECT_TRUE(holds(z, {10 + added}));
    }
}

SINTER_FUNCTION(int, unit, (int, x), return x;);
namespace tens {
SINTER_FUNCTION(int, unit, (int, x), return 10 * x;);
SINTER_FUNCTION(int, abs, (int, x), return abs(x) + 1;);
}  // namespace tens
namespace hundreds {
SINTER_FUNCTION(int, unit, (int, x), return 100 * x;);
SINTER_FUNCTION(int, own, (int, x), return unit(x););
}  // namespace hundreds

template <class T>
auto halved_twice(const sn::vector<int>& x) {
    SINTER_FUNCTION(T, unit, (T, v), const T result = v / 2; return result;);
    SINTER_FUNCTION(T, twice, (T, v), return unit(unit(v)););
    return twice(x);
}

TEST(UserFunction, CalleesAreFoundAsInCpp) {
    const sn::vector<int> x = {-7};
    const auto as_int = halved_twice<int>(x);
    const auto as_float = halved_twice<float>(x);
    SINTER_FUNCTION(int, lane, (int, v0), return unit(v0) + tens::unit(v0) + hundreds::own(v0););
    SINTER_FUNCTION(int, result, (int, i), return 10 * abs(i) + tens::abs(i););
    sn::vector<float> a(1);
    sn::vector<float> b(1);
    sn::vector<int> c(1);
    sn::vector<int> d(1);
    sn::tie(a, b, c, d) = sn::pack(as_int, as_float, lane(x), result(x));
    EXPECT_TRUE(holds(a, {-1}));
    EXPECT_TRUE(holds(b, {-1.75F}));
    EXPECT_TRUE(holds(c, {-777}));
    EXPECT_TRUE(holds(d, {78}));
}

TEST(UserFunction, ACalleeNeedOnlyOutliveTheDefinition) {
    std::optional<sn::function<int(int)>> inner({"inner", {"x"}, "return tens::unit(x);"});
    sn::function<int(int)> outer("outer", {"x"}, "return inner(x) + 1;");
    inner.reset();
    const sn::function<int(int)> moved = std::move(outer);
    EXPECT_EQ(moved(4).get(), 41);
    // NOLINTNEXTLINE(bugprone-use-after-move): as a global is before its constructor has run
    EXPECT_TRUE(throws<sn::error>([&] { outer(4); }, {"not been constructed"}));
}

const auto made_before_main = [] {
    SINTER_FUNCTION(int, early, (int, x), return steps(x););
    return early(sn::index() + 1);
}();

TEST(UserFunction, GlobalsMayUseThoseAboveThem) {
    sn::vector<int> z(3);
    z = made_before_main;
    EXPECT_TRUE(holds(z, {0, 1, 7}));
}

SINTER_FUNCTION(int, total, (const int*, t), int sum = 0;
                for (int k = 0; k < t.size(); ++k) sum += look(k, t); return sum;);
SINTER_FUNCTION(int, plus_total, (int, x)(const int*, t), return x + total(t););

TEST_P(UserFunctions, AnyExpressionIsATable) {
    const sn::vector<int> x = {0, 100};
    const sn::vector<int> t = {1, 2, 3, 4, 5};
    const auto sums = [&](const auto& table) { return sn::eval(plus_total(x, table)); };
    EXPECT_TRUE(holds(sums(t), {15, 115}));
    EXPECT_TRUE(holds(sums(t(sn::range(3, 5))), {9, 109}));
    EXPECT_TRUE(holds(sums(t + t), {30, 130}));
    EXPECT_TRUE(holds(sums(sn::vector<int>()), {0, 100}));
    EXPECT_TRUE(holds(sums(sn::vector<int>(50)), {0, 100}));
    EXPECT_TRUE(holds(sums(sn::matrix<int>{{1, 2}, {3, 4}, {5, 6}}), {21, 121}));
}

TEST_P(UserFunctions, ATableIsCopiedOnceUntilItChanges) {
    sn::vector<int> t(counting<int>(1000));
    const sn::vector<int> at = {999, 0, 500, 1, 998, 2};
    sn::vector<int> z = look(at, t);
    EXPECT_TRUE(holds(z, at.to_host()));
    const std::uint64_t exchanged = ctx.stats().bytes_exchanged;
    z = look(at, t);
    EXPECT_TRUE(holds(z, at.to_host()));
    EXPECT_EQ(ctx.stats().bytes_exchanged, exchanged);
    t = t + t;
    z = look(at, t);
    EXPECT_TRUE(holds(z, {1998, 0, 1000, 2, 1996, 4}));
}

TEST_P(UserFunctions, ATableIsReadBeforeItIsWritten) {
    const auto backwards = tabulate<int>(100, [](int i) { return 99 - i; });
    const sn::vector<int> at(backwards);
    sn::vector<int> t(counting<int>(100));
    t = look(at, t);
    EXPECT_TRUE(holds(t, backwards));
    t(sn::range(0, 100)) = look(at, t);
    EXPECT_TRUE(holds(t, counting<int>(100)));
    sn::scatter_add(t, at, look(sn::index(), t));
    EXPECT_TRUE(holds(t, std::vector(100, 99)));
}

TEST_P(UserFunctions, ABadIndexThrowsWhereItsValueIsUsed) {
    const sn::vector<int> t = {10, 20, 30};
    for (const int bad : {-1, 3}) {
        const sn::vector<int> at = {2, bad, 0};
        EXPECT_TRUE(throws<sn::range_error>([&] { sn::eval(look(at, t)).to_host(); }));
        EXPECT_TRUE(holds(sn::eval(sn::where(at != bad, look(at, t), 0)), {30, 0, 10}));
    }
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::eval(look(t, sn::vector<int>())).to_host(); }));
}

TEST_P(UserFunctions, TablesHoldRecords) {
    SINTER_FUNCTION(double, mixed,
                    (int, i)(const particle*, p)(const sn::half*, h)(const sn::bfloat16*, b)(
                        const std::complex<float>*, z)(const bool*, flags),
                    return p[i].mass + p[i].tag + h[i] + b[i] + z[i].y + flags[i];);
    const sn::vector<particle> p = {{1, 0.5}, {2, 0.25}};
    const sn::vector<sn::half> h = {10.0F, 20.0F};
    const sn::vector<sn::bfloat16> b = {100.0F, 200.0F};
    const sn::vector<std::complex<float>> z = {{0, 1000}, {0, 2000}};
    const sn::vector<bool> flags = {false, true};
    const sn::vector<int> at = {1, 0};
    EXPECT_TRUE(holds(sn::eval(mixed(at, p, h, b, z, flags)), {2223.25, 1111.5}));
}

TEST_P(UserFunctions, FuseForwardsArgumentsButStoresTables) {
    const sn::vector<int> x = {2, 1, 0};
    sn::vector<int> z(3);
    sn::fuse([&] {
        const sn::vector<int> blank(3);
        const sn::vector<int> unused = steps(blank);
        const sn::vector<int> next = x + 1;
        const sn::vector<int> table = steps(next);
        z = look(x, table) + look(x, blank);
    });
    EXPECT_TRUE(holds(z, {0, 1, 7}));
}

/// Tiles, teams, serial folds and chunks.
void expect_every_layout_calls(const sn::context& ctx) {
    constexpr int rows = 35;
    constexpr int columns = 41;
    const std::vector<int> all = steps_up_to(rows * columns);
    const sn::vector<int> x(ctx, tabulate<int>(all.size(), [](int i) { return i + 1; }));
    const sn::matrix<int> m = sn::reshape(x, rows, columns);
    std::vector<std::int64_t> of_rows(rows);
    std::vector<std::int64_t> of_columns(columns);
    for (std::size_t i = 0; i != all.size(); ++i) {
        of_rows[i / columns] += all[i];
        of_columns[i % columns] += all[i];
    }
    EXPECT_TRUE(holds(sn::eval(sn::sum(steps(m), sn::axis{1})), of_rows));
    EXPECT_TRUE(holds(sn::eval(sn::sum(steps(m), sn::axis{0})), of_columns));
    EXPECT_EQ(sn::sum(sn::transpose(steps(m))).get(), total_of(all));
    EXPECT_EQ(sn::argmax(steps(x)).get(), std::ranges::max_element(all) - all.begin());
    EXPECT_TRUE(holds(sn::eval(sn::convolve(steps(x), {1, 0, 2}, sn::edge::constant(0))),
                      tabulate<double>(all.size(), [&](int i) {
                          const auto k = static_cast<std::size_t>(i);
                          return (k + 1 < all.size() ? all[k + 1] : 0) +
                                 (k != 0 ? 2 * all[k - 1] : 0);
                      })));

    const sn::matrix<std::int64_t> others = sn::sum(steps(m), sn::axis{1}, sn::keepdims) - steps(m);
    EXPECT_EQ(others.to_host().back(), of_rows.back() - all.back());

    sn::vector<int> bins(ctx, 1);
    sn::scatter_add(bins, x - x, steps(x));
    EXPECT_TRUE(holds(bins, {total_of(all)}));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::eval(look(steps(x), bins)).to_host(); }));
    EXPECT_TRUE(throws<sn::range_error>(
        [&] { sn::eval(sn::sum(look(steps(m), bins), sn::axis{1})).to_host(); }));
}

TEST_P(UserFunctions, ALoopChangesNoRandomNumberSlow) {
    SINTER_FUNCTION(float, same, (float, x), while (x > 100) x /= 2; return x;);
    sn::vector<float> plain(gpu_shaped(GetParam()), 37);
    sn::vector<float> called = sn::zeros_like(plain);
    const auto drawn = sn::rng(1).normal<float>();
    plain = drawn;
    called = same(drawn);
    EXPECT_TRUE(holds(called, plain.to_host()));
}

TEST_P(UserFunctions, EveryLayoutCallsSlow) { expect_every_layout_calls(ctx); }

TEST_P(UserFunctions, TheGpuShapeLoopsInOneLaneSlow) {
    expect_every_layout_calls(gpu_shaped(GetParam()));
    expect_records_pass(gpu_shaped(GetParam()));
}

TEST(UserFunction, LargeArgumentsAreComputedFirstSlow) {
#define PARAMETER(z, k, unused) (int, p##k)
    SINTER_FUNCTION(int, ends, BOOST_PP_REPEAT(32, PARAMETER, ~), return p0 + p15 + p31;);
#undef PARAMETER
    std::vector<sn::vector<int>> x;
    for (int k = 0; k != 128; ++k) x.emplace_back(std::vector{k});
    const auto four = [&](std::size_t k) { return x[k] + x[k + 32] + x[k + 64] + x[k + 96]; };
    const sn::vector<int> z = [&]<std::size_t... K>(std::index_sequence<K...>) {
        return ends(four(K)...);
    }(std::make_index_sequence<32>{});
    EXPECT_TRUE(holds(z, {4 * (15 + 31) + 3 * 192}));
}

template <int Depth>
auto nested(const auto& x) {
    if constexpr (Depth == 0)
        return x + 1;
    else
        return unit(nested<Depth - 1>(x));
}

TEST(UserFunction, ManyCallsStayInsideAFoldSlow) {
    const sn::matrix<int> m = {{1, 2}, {3, 4}};
    EXPECT_TRUE(holds(sn::eval(sn::sum(nested<28>(m), sn::axis{0})), {6, 8}));
}

TEST(UserFunction, ThreadsDefineAndCallAtOnce) {
    const sn::vector<int> x = {1, 2, 3};
    std::vector<std::jthread> threads;
    for (int k = 0; k != 4; ++k)
        threads.emplace_back([&] {
            const sn::function<int(int)> f("f", {"x"}, "return hundreds::own(x);");
            EXPECT_TRUE(holds(sn::eval(f(x)), {100, 200, 300}));
        });
}

}  // namespace
}  // namespace sinter_test
