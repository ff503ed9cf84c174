#include "support/grid.hpp"

// Broadcasting, and the arrays that are made of several operands or of none.

namespace sinter_test {
namespace {

using sn::_;
using sn::axis;

SINTER_TEST_SUITE(Broadcasting);

TEST_P(Broadcasting, AlignsTheLastAxes) {
    const sn::vector<int> row = {10, 20, 30};
    const sn::matrix<int> column = {{1}, {2}};
    EXPECT_TRUE(gives(column + row, {2, 3}, {11, 21, 31, 12, 22, 32}));
    EXPECT_TRUE(gives(numbered(2, 1, 1) * row, {2, 1, 3}, {0, 0, 0, 10, 20, 30}));
    EXPECT_TRUE(gives(numbered(0, 1) + row, {0, 3}, {}));
    EXPECT_TRUE(gives(broadcast_to(row, 2, 3), {2, 3}, {10, 20, 30, 10, 20, 30}));
    EXPECT_TRUE(gives(sn::broadcast_to(7, 2, 1), {2, 1}, {7, 7}));
}

TEST_P(Broadcasting, TheRightSideGrowsToTheTarget) {
    sn::matrix<int> a(2, 3);
    a = numbered(3);
    a(_, sn::range(1, _)) += numbered(2, 1);
    EXPECT_TRUE(holds(a, {0, 1, 2, 0, 2, 3}));
}

TEST_P(Broadcasting, AMismatchNamesBothShapesAndWritesNothing) {
    auto a = numbered(2, 3);
    EXPECT_TRUE(throws<sn::shape_error>([&] { a += numbered(2); }, {"(2, 3)", "(2)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { a(_, sn::range(0, 1)) = a; }, {"(2, 3)", "(2, 1)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { broadcast_to(a, 2, 1); }, {"(2, 3)", "(2, 1)"}));
    EXPECT_TRUE(holds(a, counting<int>(6)));
}

TEST_P(Broadcasting, AnOperandThatIsRepeatedKeepsItsOwnPositions) {
    const sn::vector<int> x = {10, 20};
    const auto e = x + sn::index();
    EXPECT_TRUE(gives(broadcast_to(e, 2, 2), {2, 2}, {10, 21, 10, 21}));
    EXPECT_TRUE(gives(outer(x, e), {2, 2}, {100, 210, 200, 420}));
    EXPECT_TRUE(gives(sn::arange(2) + sn::matrix<int>(2, 2), {2, 2}, {0, 1, 0, 1}));
}

SINTER_TEST_SUITE(Joining);

TEST_P(Joining, ConcatFindsACommonType) {
    const sn::vector<float> halves = {0.5F, 1.5F};
    EXPECT_TRUE(gives(concat(numbered(2), halves, numbered(1)), {5}, {0, 1, 0.5F, 1.5F, 0}));
    EXPECT_TRUE(
        gives(concat(numbered(2, 1), numbered(2, 2), axis{-1}), {2, 3}, {0, 0, 1, 1, 2, 3}));
}

TEST_P(Joining, EmptyOperandsAddNothing) {
    const auto x = numbered(3);
    EXPECT_TRUE(gives(concat(numbered(0), x, x(sn::range(3, 3))), {3}, {0, 1, 2}));
}

TEST_P(Joining, AFaultCountsOnlyInItsOwnOperand) {
    const sn::vector<int> d = {1, 2, 0};
    EXPECT_TRUE(gives(concat(6 / d, d)(sn::range(3, _)), {3}, {1, 2, 0}));
    EXPECT_TRUE(throws<sn::range_error>([&] { concat(6 / d, d)(sn::range(2, _)).to_host(); }));
}

TEST_P(Joining, StackAddsAnAxis) {
    const sn::vector<int> x = {1, 2, 3}, y = {4, 5, 6};
    EXPECT_TRUE(gives(stack(x, y), {2, 3}, {1, 2, 3, 4, 5, 6}));
    EXPECT_TRUE(gives(stack(x, y, axis{-1}), {3, 2}, {1, 4, 2, 5, 3, 6}));
}

TEST_P(Joining, AMismatchNamesBothShapes) {
    const auto a = numbered(2, 3), b = numbered(3, 2);
    EXPECT_TRUE(throws<sn::shape_error>([&] { concat(a, b); }, {"(2, 3)", "(3, 2)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { stack(a, b); }, {"stack", "(2, 3)", "(3, 2)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { concat(a, a, axis{2}); }, {"axis 2", "(2, 3)"}));
}

TEST_P(Joining, GridsAreLazy) {
    const sn::vector<int> x = {1, 2, 3}, y = {4, 5};
    const auto launches = ctx.stats().launches;
    const auto [xs, ys] = meshgrid(x, y);
    const auto [us, vs, ws] = meshgrid(x, y, y);
    const auto ones = sn::eye<int>(2, 3);
    EXPECT_EQ(ctx.stats().launches, launches);
    EXPECT_TRUE(gives(10 * ys + xs, {2, 3}, {41, 42, 43, 51, 52, 53}));
    EXPECT_TRUE(gives(100 * us + 10 * vs + ws, {2, 3, 2},
                      {144, 145, 244, 245, 344, 345, 154, 155, 254, 255, 354, 355}));
    EXPECT_TRUE(gives(ones, {2, 3}, {1, 0, 0, 0, 1, 0}));
    EXPECT_TRUE(gives(outer(y, x), {2, 3}, {4, 8, 12, 5, 10, 15}));
}

}  // namespace
}  // namespace sinter_test
