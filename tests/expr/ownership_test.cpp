#include <algorithm>
#include <utility>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using floats = sn::vector<float>;

auto scaled_by_a_local(const floats& x) {
    const float k = 3;
    return (x + 1) * k;
}

auto over_a_local_array(float k) {
    const floats x = {1, 2, 3};
    return (x + 1) * k;
}

SINTER_TEST_SUITE(Ownership);

TEST_P(Ownership, AReturnedExpressionKeepsItsOperands) {
    const auto first = scaled_by_a_local(floats{1, 2, 3});
    const auto second = over_a_local_array(10);
    const floats reuses_freed_memory = {7, 7, 7};
    EXPECT_TRUE(holds(sn::eval(first), {6, 9, 12}));
    EXPECT_TRUE(holds(sn::eval(second), {20, 30, 40}));
    EXPECT_TRUE(holds(reuses_freed_memory, {7, 7, 7}));
}

TEST_P(Ownership, AKeptExpressionCopiesScalarsAndReadsArraysLate) {
    floats x = {1, 2, 3};
    float k = 2;
    const auto kept = (x + 1) * k;
    k = 100;
    x[0] = 9;
    EXPECT_TRUE(holds(sn::eval(kept), {20, 6, 8}));
    x = kept;
    x = kept;
    EXPECT_TRUE(holds(x, {42, 14, 18}));
    EXPECT_TRUE(holds(sn::eval((x + 1) * k), {4300, 1500, 1900}));
}

TEST_P(Ownership, AnExpressionKeepsItsContext) {
    const auto kept = -floats(fresh_context(GetParam()), {1, 2});
    EXPECT_TRUE(holds(sn::eval(kept), {-1, -2}));
}

TEST_P(Ownership, ACopyIsDeep) {
    floats x = {1, 2, 3};
    floats constructed = x;
    floats assigned(7);
    assigned = x;
    x[0] = 10;
    constructed[1] = 20;
    assigned[2] = 30;
    EXPECT_TRUE(holds(x, {10, 2, 3}));
    EXPECT_TRUE(holds(constructed, {1, 20, 3}));
    EXPECT_TRUE(holds(assigned, {1, 2, 30}));
}

TEST_P(Ownership, MovesAndSwapsDoNoWork) {
    floats x = {1, 2, 3};
    floats y = {4, 5};
    floats same_shape = {6, 7};
    const sn::statistics before = ctx.stats();
    floats moved = std::move(x);
    swap(moved, y);
    same_shape = std::move(moved);
    EXPECT_EQ(ctx.stats().launches, before.launches);
    EXPECT_EQ(ctx.stats().allocations, before.allocations);
    EXPECT_EQ(ctx.stats().bytes_to_host, before.bytes_to_host);
    EXPECT_TRUE(holds(same_shape, {4, 5}));
    EXPECT_TRUE(holds(y, {1, 2, 3}));

    x = -y;
    EXPECT_TRUE(holds(x, {-1, -2, -3}));
}

TEST_P(Ownership, StandardAlgorithmsMoveArraysAbout) {
    std::vector<floats> arrays{{1, 1}, {2, 2}, {3}, {4, 4}};
    std::swap(arrays[0], arrays[1]);
    std::rotate(arrays.begin(), arrays.begin() + 1, arrays.end());
    arrays.insert(arrays.begin(), arrays.back());
    arrays.erase(arrays.begin() + 1);
    ASSERT_EQ(arrays.size(), 4U);
    EXPECT_TRUE(holds(arrays[0], {2, 2}));
    EXPECT_TRUE(holds(arrays[1], {3}));
    EXPECT_TRUE(holds(arrays[2], {4, 4}));
    EXPECT_TRUE(holds(arrays[3], {2, 2}));
}

TEST_P(Ownership, SelfAssignmentChangesNothing) {
    floats x = {1, 2};
    floats& alias = x;
    x = alias;
    EXPECT_TRUE(holds(x, {1, 2}));
    x = std::move(alias);
    EXPECT_TRUE(holds(x, {1, 2}));
}

TEST_P(Ownership, AnAssignmentOfEqualShapeKeepsTheTargetsIdentity) {
    floats x = {1, 2};
    const auto kept = -x;
    const floats copied = {3, 4};
    x = copied;
    EXPECT_TRUE(holds(sn::eval(kept), {-3, -4}));
    x = floats{5, 6};
    EXPECT_TRUE(holds(sn::eval(kept), {-5, -6}));
    x = {7, 8};
    EXPECT_TRUE(holds(sn::eval(kept), {-7, -8}));
}

TEST_P(Ownership, AMoveLeavesTheSourcesExpressionsTheirValues) {
    floats source = {1, 2};
    floats target = {3, 4};
    const auto of_source = -source;
    const auto of_target = -target;
    target = std::move(source);
    EXPECT_TRUE(holds(sn::eval(of_target), {-1, -2}));
    EXPECT_TRUE(holds(sn::eval(of_source), {-1, -2}));
}

TEST_P(Ownership, AnAssignmentOfEqualShapeKeepsTheTargetsContext) {
    const floats there(fresh_context(GetParam()), {3, 4});
    floats x = {1, 2};
    x = there;
    EXPECT_EQ(x.context(), ctx);
    EXPECT_TRUE(holds(x, {3, 4}));
    x = floats(there.context(), {5, 6});
    EXPECT_EQ(x.context(), ctx);
    EXPECT_TRUE(holds(x, {5, 6}));
}

TEST_P(Ownership, AfterAChangeOfShapeKeptExpressionsHaveTheOldData) {
    floats x = {1, 2};
    const auto before_copy = -x;
    const floats longer = {3, 4, 5};
    x = longer;
    const auto before_move = -x;
    x = floats{6};
    const auto before_resize = -x;
    x.resize(2);
    x[0] = 7;
    EXPECT_TRUE(holds(sn::eval(before_copy), {-1, -2}));
    EXPECT_TRUE(holds(sn::eval(before_move), {-3, -4, -5}));
    EXPECT_TRUE(holds(sn::eval(before_resize), {-6}));
    EXPECT_TRUE(holds(x, {7, 0}));
}

}  // namespace
}  // namespace sinter_test
