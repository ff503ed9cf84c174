#include <limits>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using floats = sn::vector<float>;
using ints = sn::vector<int>;

SINTER_TEST_SUITE(Assignment);

TEST_P(Assignment, RunsTheFirstExample) {
    floats x = {1, 2, 3};
    floats y(3, 10.0F);
    floats z = x + 2 * y;
    EXPECT_TRUE(holds(z, {21, 22, 23}));
    z += sn::where(x > 1, sn::floor(x), 0);
    EXPECT_TRUE(holds(z, {21, 24, 26}));
    z = sn::cast<float>(sn::index()) / 2;
    EXPECT_TRUE(holds(z, {0, 0.5, 1}));
    sn::tie(x, y) = sn::pack(y, x + y);
    EXPECT_TRUE(holds(x, {10, 10, 10}));
    EXPECT_TRUE(holds(y, {11, 12, 13}));
    sn::finish();
}

TEST_P(Assignment, GivesADefaultConstructedArrayItsShapeAndContext) {
    const floats x(fresh_context(GetParam()), {1, 2, 3});
    floats z;
    z = -x;
    EXPECT_EQ(z.context(), x.context());
    EXPECT_TRUE(holds(z, {-1, -2, -3}));
}

TEST_P(Assignment, MismatchedShapesThrowBeforeAnythingIsWritten) {
    floats three = {1, 2, 3};
    floats four = {1, 2, 3, 4};
    floats none(0);
    EXPECT_TRUE(throws<sn::shape_error>([&] { three = three + four; }, {"3", "4"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { three = four * 2; }, {"3", "4"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { three += four; }, {"3", "4"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { three = sn::arange(4); }, {"3", "4"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { none = -four; }, {"0", "4"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::tie(three, four) = sn::pack(-three, -three); }));
    EXPECT_TRUE(holds(three, {1, 2, 3}));
    EXPECT_TRUE(holds(four, {1, 2, 3, 4}));

    floats shapeless;
    EXPECT_TRUE(throws<sn::shape_error>([&] { shapeless = three + four; }));
    shapeless = -four;
    EXPECT_TRUE(holds(shapeless, {-1, -2, -3, -4}));
}

TEST_P(Assignment, MixedContextsThrowBeforeAnythingIsWritten) {
    floats here = {1, 2, 3};
    floats there(fresh_context(GetParam()), {4, 5, 6});
    EXPECT_TRUE(throws<sn::device_error>([&] { here = here + there; }, {"context"}));
    EXPECT_TRUE(throws<sn::device_error>([&] { here = -there; }, {"context"}));
    EXPECT_TRUE(throws<sn::device_error>([&] { sn::tie(here, there) = sn::pack(0, 0); }));
    EXPECT_TRUE(throws<sn::device_error>([&] { sn::eval(ctx, -there); }));
    EXPECT_TRUE(holds(here, {1, 2, 3}));
    EXPECT_TRUE(holds(there, {4, 5, 6}));
}

TEST_P(Assignment, TheRightSideBroadcastsToTheTarget) {
    constexpr std::size_t size = 3001;
    floats one = {5};
    floats z(counting<float>(size));
    z = z + one;
    EXPECT_TRUE(holds(z, tabulate<float>(size, [](int i) { return i + 5; })));
    one[0] = 7;
    z = z + one;
    EXPECT_TRUE(holds(z, tabulate<float>(size, [](int i) { return i + 12; })));
    z = -one;
    EXPECT_TRUE(holds(z, std::vector<float>(size, -7)));
    z = 3;
    EXPECT_TRUE(holds(z, std::vector<float>(size, 3)));
    EXPECT_TRUE(throws<sn::shape_error>([&] { one = -z; }));
}

TEST_P(Assignment, ASizelessExpressionNeedsSomethingToSizeIt) {
    floats shapeless;
    EXPECT_TRUE(throws<sn::shape_error>([&] { shapeless = sn::index() + 1; }));
    EXPECT_TRUE(shapeless.empty());
}

TEST_P(Assignment, ConvertsLikeStaticCastAndSaturates) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const floats x = {-1.9F, 0.25F, 300.5F, nan};
    const ints n = {-1, 256, 300, 0};
    sn::vector<std::uint8_t> from_float(4);
    sn::vector<std::uint8_t> from_int(4);
    sn::vector<bool> truth(4);
    sn::tie(from_float, from_int, truth) = sn::pack(x, n, x);
    EXPECT_TRUE(holds(from_float, {0, 0, 255, 0}));
    EXPECT_TRUE(holds(from_int, {255, 0, 44, 0}));
    EXPECT_TRUE(holds(truth, {true, true, true, true}));
    EXPECT_TRUE(holds(ints(x), {-1, 0, 300, 0}));
}

TEST_P(Assignment, EveryCompoundOperatorUpdatesInPlace) {
    const std::vector<int> left = tabulate<int>(300, [](int i) { return 37 * i - 4000; });
    const std::vector<int> right = tabulate<int>(300, [](int i) { return i % 7 + 1; });
    const ints y(right);
    const auto check = [&](const char* name, auto update) {
        ints x(left);
        std::vector<int> expected = left;
        EXPECT_EQ(&update(x, y), &x) << name;
        for (std::size_t i = 0; i != left.size(); ++i) update(expected[i], right[i]);
        EXPECT_TRUE(holds(x, expected)) << name;
    };
#define CHECK_UPDATE(symbol) \
    check(#symbol, [](auto& a, const auto& b) -> auto& { return a symbol b; })
    CHECK_UPDATE(+=);
    CHECK_UPDATE(-=);
    CHECK_UPDATE(*=);
    CHECK_UPDATE(/=);
    CHECK_UPDATE(%=);
    CHECK_UPDATE(&=);
    CHECK_UPDATE(|=);
    CHECK_UPDATE(^=);
    CHECK_UPDATE(<<=);
    CHECK_UPDATE(>>=);
#undef CHECK_UPDATE
}

TEST_P(Assignment, ACompoundOperatorComputesInTheCommonType) {
    ints x = {3, -3, 10};
    x *= 1.5;
    EXPECT_TRUE(holds(x, {4, -4, 15}));
}

TEST_P(Assignment, EvalGivesTheExpressionsTypeAndShape) {
    const sn::vector<std::uint8_t> x = {200, 100};
    const auto sum = sn::eval(x + x);
    static_assert(std::is_same_v<decltype(sum), const ints>);
    EXPECT_TRUE(holds(sum, {400, 200}));

    auto copy = sn::eval(x);
    copy[0] = 1;
    EXPECT_TRUE(holds(x, {200, 100}));

    const sn::context other = fresh_context(GetParam());
    const auto there = sn::eval(other, sn::arange(2));
    EXPECT_EQ(there.context(), other);
    EXPECT_TRUE(holds(there, {0, 1}));
}

}  // namespace
}  // namespace sinter_test
