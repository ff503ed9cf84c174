#include <algorithm>
#include <limits>
#include <sstream>

#include "support/grid.hpp"

namespace sinter_test {
namespace {

using sn::_;
using sn::axis;
using sn::range;

SINTER_TEST_SUITE(Views);

TEST_P(Views, NestedListsGiveShapeAndRows) {
    sn::matrix<int> a = {{1, 2, 3}, {4, 5, 6}};
    EXPECT_TRUE(gives(a, {2, 3}, {1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(a.extent(0), 2U);
    EXPECT_EQ(a.extent(-1), 3U);
    a = {{7}, {8}};
    EXPECT_TRUE(gives(a, {2, 1}, {7, 8}));
    EXPECT_TRUE(gives(sn::array<int, 3>{{{1, 2}}, {{3, 4}}}, {2, 1, 2}, {1, 2, 3, 4}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { a = {{1, 2}, {3}}; }));
}

TEST_P(Views, RangesFollowNumPy) {
    const auto x = numbered(7);
    constexpr auto huge = std::numeric_limits<std::int64_t>::max();
    EXPECT_TRUE(gives(x(range(1, -1)), {5}, {1, 2, 3, 4, 5}));
    EXPECT_TRUE(gives(x(range(-2, _)), {2}, {5, 6}));
    EXPECT_TRUE(gives(x(range(1, _, 2)), {3}, {1, 3, 5}));
    EXPECT_TRUE(gives(x(range(_, _, -3)), {3}, {6, 3, 0}));
    EXPECT_TRUE(gives(x(range(7, 3, -1)), {3}, {6, 5, 4}));
    EXPECT_TRUE(gives(x(range(2, _, huge)), {1}, {2}));
    EXPECT_TRUE(gives(x(range(2, _, -huge - 1)), {1}, {2}));
    EXPECT_TRUE(gives(x(range(7, 7)), {0}, {}));
    EXPECT_TRUE(gives(x(range(5, 2)), {0}, {}));
}

TEST_P(Views, IntegersDropAxesAndNewaxisAddsOne) {
    const auto a = numbered(3, 4);
    EXPECT_TRUE(gives(a(_, 1), {3}, {1, 5, 9}));
    EXPECT_TRUE(gives(a[2], {4}, {8, 9, 10, 11}));
    EXPECT_TRUE(gives(a(range(1, _), sn::newaxis, 3), {2, 1}, {7, 11}));
}

TEST_P(Views, ElementsAreReachedWithoutAKernel) {
    auto a = numbered(3, 4);
    const auto launches = ctx.stats().launches;
    a(2, 1) = 90;
    transpose(a)(3, 0) += 30;
    reverse(flatten(a))[0] = -1;
    EXPECT_EQ(a[2][1], 90);
    EXPECT_TRUE(holds(a, {0, 1, 2, 33, 4, 5, 6, 7, 8, 90, 10, -1}));
    EXPECT_EQ(ctx.stats().launches, launches);
    EXPECT_EQ((a * 2)(2, 1), 180);
}

TEST_P(Views, Rearrange) {
    const auto a = numbered(2, 3);
    EXPECT_TRUE(gives(transpose(a), {3, 2}, {0, 3, 1, 4, 2, 5}));
    EXPECT_TRUE(gives(reshape(transpose(a), 2, -1), {2, 3}, {0, 3, 1, 4, 2, 5}));
    EXPECT_TRUE(gives(reverse(a), {2, 3}, {5, 4, 3, 2, 1, 0}));
    EXPECT_TRUE(gives(reverse(a, axis{-1}), {2, 3}, {2, 1, 0, 5, 4, 3}));
    EXPECT_TRUE(gives(diagonal(a), {2}, {0, 4}));
    EXPECT_TRUE(gives(diagonal(a, 2), {1}, {2}));
    EXPECT_TRUE(gives(diagonal(a, -1), {1}, {3}));
    EXPECT_TRUE(gives(diagonal(a, 9), {0}, {}));
    EXPECT_TRUE(gives(permute(numbered(2, 1, 3), 2, 0, 1), {3, 2, 1}, {0, 3, 1, 4, 2, 5}));
}

TEST_P(Views, OfAnExpressionSeeItsOwnPositions) {
    const auto e = numbered(2, 3) * 100 + sn::index(0) * 10 + sn::index();
    EXPECT_TRUE(gives(transpose(e)(range(1, _)), {2, 2}, {101, 414, 202, 515}));
    const auto noise = sn::rng(3).uniform<float>(40);
    std::vector<float> backwards = noise.to_host();
    std::ranges::reverse(backwards);
    EXPECT_TRUE(gives(reverse(noise), {40}, backwards));
}

TEST_P(Views, WriteOnlyTheirElements) {
    auto a = numbered<std::uint8_t>(4, 3);
    a(range(1, -1), _) = 0;
    diagonal(a) += 100;
    transpose(a)[2] = sn::arange(4) + 50;
    EXPECT_TRUE(holds(a, {100, 1, 50, 0, 100, 51, 0, 0, 52, 9, 10, 53}));
}

TEST_P(Views, OfRankSixAreReadAndWritten) {
    auto u = numbered(3, 2, 2, 2, 2, 2);
    const auto turned = sn::eval(permute(u, {5, 0, 4, 1, 3, 2}));
    EXPECT_EQ(turned(1, 2, 0, 1, 0, 1), u(2, 1, 1, 0, 0, 1));
    u = 0;
    permute(u, {5, 0, 4, 1, 3, 2}) = turned;
    EXPECT_TRUE(holds(u, counting<int>(96)));
}

TEST_P(Views, ReachPast32Bits) {
    constexpr std::int64_t n = 1'000'003;
    const auto a = reshape(sn::arange(n * n), n, n);
    const auto last = flatten(transpose(neighbor(a, {1, 0}, sn::edge::wrap)))(range(-3, _));
    EXPECT_TRUE(gives(last, {3}, {n * n - n - 1, n * n - 1, n - 1}));
    const sn::vector<std::int64_t> at = {n * (n - 1) + 5, 2};
    EXPECT_TRUE(gives(flatten(broadcast_to(numbered(n), n, n))[at], {2}, {5, 2}));
}

TEST_P(Views, AssignedToOneAnotherCopyElements) {
    auto x = numbered(6);
    auto front = x(range(0, 3));
    const auto back = x(range(3, 6));
    front = back;
    x[3] = 9;
    EXPECT_TRUE(gives(front, {3}, {3, 4, 5}));
    EXPECT_TRUE(gives(back, {3}, {9, 4, 5}));
}

TEST_P(Views, FollowTheirArrayUntilItChangesShape) {
    auto x = numbered(4);
    const auto tail = x(range(2, _));
    x = sn::vector<int>{5, 6, 7, 8};
    EXPECT_TRUE(gives(tail, {2}, {7, 8}));
    x = numbered(9);
    EXPECT_TRUE(gives(tail, {2}, {7, 8}));
    const auto of_a_temporary = numbered(4)(range(2, _));
    EXPECT_TRUE(gives(of_a_temporary, {2}, {2, 3}));
}

TEST_P(Views, OfEmptyArraysLaunchNothing) {
    sn::matrix<int> a(0, 5);
    const auto launches = ctx.stats().launches;
    transpose(a)(range(1, 3)) = 4;
    EXPECT_TRUE(gives(reshape(a, 5, 0, 2), {5, 0, 2}, {}));
    EXPECT_TRUE(gives(reverse(sn::vector<int>()), {0}, {}));
    EXPECT_EQ(ctx.stats().launches, launches);
}

TEST_P(Views, OutOfRangeThrowAndNameTheShape) {
    auto a = numbered(3, 4);
    constexpr auto huge = std::numeric_limits<std::size_t>::max();
    EXPECT_TRUE(throws<sn::range_error>([&] { a(3, 0) = 1; }, {"3", "axis 0", "(3, 4)"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { a(0, -1) = 1; }, {"-1", "axis 1", "(3, 4)"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { a(_, range(0, 5)) = 1; }, {"5", "(3, 4)"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { a(range(-4, _)) = 1; }, {"-4", "(3, 4)"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { a(range(0, huge)) = 1; }, {"(3, 4)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { a(range(_, _, 0)) = 1; }, {"step"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { reshape(a, 5, -1) = 1; }, {"(3, 4)", "(5, -1)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { reshape(a, -1, -1) = 1; }, {"(3, 4)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { permute(a, 1, -1) = 1; }, {"twice", "(3, 4)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { reverse(a, axis{2}) = 1; }, {"axis 2", "(3, 4)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { a = sn::index(2); }, {"axis 2", "(3, 4)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { transpose(a) = a; }, {"(3, 4)", "(4, 3)"}));
    EXPECT_TRUE(holds(a, counting<int>(12)));
}

TEST_P(Views, ArePrintedInRows) {
    EXPECT_EQ((std::ostringstream() << transpose(numbered(2, 6))(range(4, _))).str(),
              "[[ 4 10]\n [ 5 11]]");
    EXPECT_EQ((std::ostringstream() << numbered(2, 1, 2)).str(), "[[[0 1]]\n\n [[2 3]]]");
}

}  // namespace
}  // namespace sinter_test
