#include <cmath>
#include <limits>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

static_assert(std::is_same_v<decltype(sn::index())::value_type, std::int64_t>);
static_assert(std::is_same_v<decltype(sn::arange(3))::value_type, std::int64_t>);
static_assert(std::is_same_v<decltype(sn::linspace(0.0F, 1.0F, 3))::value_type, float>);
static_assert(std::is_same_v<decltype(sn::linspace(0.0, 1.0, 3))::value_type, double>);
static_assert(std::is_same_v<decltype(sn::linspace(0, 1, 3))::value_type, double>);

SINTER_TEST_SUITE(Ranges);

TEST_P(Ranges, IndexIsThePositionInTheWholeArray) {
    sn::vector<std::int64_t> x(5003);
    x = sn::index();
    EXPECT_TRUE(holds(x, counting<std::int64_t>(5003)));
    x = sn::index() * 1'000'000'007;
    EXPECT_TRUE(holds(x, tabulate<std::int64_t>(5003, [](int i) { return i * 1'000'000'007LL; })));
}

TEST_P(Ranges, ArangeIsHalfOpen) {
    EXPECT_TRUE(holds(sn::eval(sn::arange(5003)), counting<std::int64_t>(5003)));
    EXPECT_TRUE(holds(sn::eval(sn::arange(-2, 2)), {-2, -1, 0, 1}));
    EXPECT_TRUE(holds(sn::eval(sn::arange(0, 9, 3)), {0, 3, 6}));
    EXPECT_TRUE(holds(sn::eval(sn::arange(0, 10, 3)), {0, 3, 6, 9}));
    EXPECT_TRUE(holds(sn::eval(sn::arange(5, 0, -2)), {5, 3, 1}));
    EXPECT_TRUE(holds(sn::eval(sn::arange(0)), {}));
    EXPECT_TRUE(holds(sn::eval(sn::arange(3, 1)), {}));
    EXPECT_TRUE(holds(sn::eval(sn::arange(1, 3, -1)), {}));
    EXPECT_TRUE(throws<sn::error>([] { sn::eval(sn::arange(0, 3, 0)); }, {"step"}));
}

TEST_P(Ranges, ArangeSpansAllOfInt64) {
    using limits = std::numeric_limits<std::int64_t>;
    EXPECT_TRUE(holds(sn::eval(sn::arange(limits::min(), limits::max(), limits::max())),
                      {limits::min(), -1, limits::max() - 1}));
}

TEST_P(Ranges, ARangeOfOneElementBroadcasts) {
    sn::vector<std::int64_t> x(3);
    x = sn::arange(7, 8);
    EXPECT_TRUE(holds(x, {7, 7, 7}));
}

TEST_P(Ranges, RangesAreLazy) {
    const sn::statistics before = ctx.stats();
    [[maybe_unused]] const auto huge =
        sn::arange(std::int64_t{1} << 40) * sn::linspace(0.0, 1.0, std::int64_t{1} << 40);
    EXPECT_EQ(ctx.stats().launches, before.launches);
    EXPECT_EQ(ctx.stats().allocations, before.allocations);
}

TEST_P(Ranges, LinspaceIsEvenlySpaced) {
    EXPECT_TRUE(holds(sn::eval(sn::linspace(0, 1, 5)), {0, 0.25, 0.5, 0.75, 1}));
    EXPECT_TRUE(holds(sn::eval(sn::linspace(2.0, -2.0, 3)), {2, 0, -2}));
    EXPECT_TRUE(holds(sn::eval(sn::linspace(3.0, 7.0, 1)), {3}));
    EXPECT_TRUE(holds(sn::eval(sn::linspace(3.0, 7.0, 0)), {}));
}

TEST_P(Ranges, LinspaceHitsBothEndsExactly) {
    for (const std::size_t size : {2U, 7U, 50U, 4099U}) {
        const std::vector<float> x = sn::eval(sn::linspace(0.1F, 0.7F, size)).to_host();
        ASSERT_EQ(x.size(), size);
        EXPECT_EQ(x.front(), 0.1F);
        EXPECT_EQ(x.back(), 0.7F);
        for (std::size_t i = 0; i != size; ++i) {
            const double share = static_cast<double>(i) / static_cast<double>(size - 1);
            ASSERT_NEAR(x[i], std::lerp(0.1, 0.7, share), 2e-7) << i << " of " << size;
        }
    }
}

}  // namespace
}  // namespace sinter_test
