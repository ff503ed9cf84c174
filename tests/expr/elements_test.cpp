#include <limits>

#include "support/fixture.hpp"

// Single elements, and host values in the places of sizes.

namespace sinter_test {
namespace {

SINTER_TEST_SUITE(Elements);

TEST_P(Elements, OneKeptInAutoKeepsItsValue) {
    sn::vector<int> x = {1, 2};
    auto kept = x[0];
    x[0] = x[1];
    x[1] = kept;
    EXPECT_TRUE(holds(x, {2, 1}));
    swap(x[0], x[1]);
    EXPECT_EQ(x[0]++, 1);
    EXPECT_TRUE(holds(x, {2, 2}));
}

TEST_P(Elements, WritesAndUpdatesFollowTheRulesOfKernels) {
    constexpr int largest = std::numeric_limits<int>::max();
    sn::vector<int> x = {1, 2, largest};
    x[0] = 1e30;
    x[1] = std::numeric_limits<double>::quiet_NaN();
    x[2] += 1;
    EXPECT_THROW(x[0] /= 0, sn::range_error);
    EXPECT_TRUE(holds(x, {largest, 0, -largest - 1}));
}

TEST_P(Elements, AWriteLeavesAFaultForTheNextRead) {
    sn::vector<int> x = 1 / sn::vector<int>(3);
    x[0] = 5;
    EXPECT_THROW(static_cast<void>(static_cast<int>(x[1])), sn::range_error);
}

TEST_P(Elements, TheyAndScalarsServeAsSizesAndEnds) {
    sn::vector<int> x = {1, 3, 9, 4};
    EXPECT_TRUE(holds(sn::vector<int>(count(x > 3), 7), {7, 7}));
    EXPECT_TRUE(holds(eval(x(sn::range(x[0], argmax(x)))), {3}));
    EXPECT_TRUE(holds(sn::vector<std::size_t>(x.shape()), {0, 0, 0, 0}));
}

TEST_P(Elements, AViewThatWasMovedFromThrows) {
    sn::matrix<int> grid(2, 2, 1);
    auto top = grid(0, sn::_);
    auto bottom = grid(1, sn::_);
    EXPECT_THROW(std::swap(top, bottom), sn::error);
    EXPECT_TRUE(holds(grid, {1, 1, 1, 1}));
}

using rolled = decltype(roll(std::declval<sn::vector<int>&>(), 1));
static_assert(!std::is_assignable_v<rolled, rolled>);
static_assert(std::is_convertible_v<sn::mapping<int>&, std::span<int>>);
static_assert(!std::is_convertible_v<sn::mapping<int>, std::span<int>>);

}  // namespace
}  // namespace sinter_test
