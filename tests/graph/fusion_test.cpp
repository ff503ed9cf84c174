#include <sinter/graph/fusion.hpp>

#include <gtest/gtest.h>

#include <sinter/graph/schedule.hpp>

#include "support/interpreter.hpp"

namespace sinter_test {
namespace {

class Fusion : public testing::Test {
protected:
    Fusion() {
        t.values[x] = numbers_of<float>({1, 2, 3, 4});
        t.values[y] = numbers_of<float>({5, 6, 7, 8});
    }

    detail::program fused(const detail::kernel_limits& limits = no_limits) const {
        detail::program work = make_schedule(t.nodes(), limits).kernels;
        EXPECT_TRUE(computes_the_same(work, t));
        return work;
    }

    node_id sum_of(node_id a, node_id b) { return t.apply(op::add, {t.load(a), t.load(b)}); }

    tape t;
    node_id x = t.array();
    node_id y = t.array();
    node_id z = t.array();
    node_id local = t.array(element_type::float32, detail::array_unobserved);
};

TEST_F(Fusion, ALocalNeverReachesMemory) {
    t.assign(local, sum_of(x, y));
    t.assign(z, sum_of(local, x));
    const detail::program work = fused();
    ASSERT_EQ(work.statements.size(), 1U);
    EXPECT_EQ(arrays_written(work, work.statements[0]), std::vector{z});
    EXPECT_EQ(count_of(op::load, work, work.statements[0]), 2U);
}

TEST_F(Fusion, EachReadSeesTheLatestValue) {
    t.assign(x, sum_of(x, y));
    t.assign(y, sum_of(x, y));
    t.assign(x, sum_of(x, y));
    const detail::program work = fused();
    ASSERT_EQ(work.statements.size(), 1U);
    EXPECT_EQ(work.statements[0].outputs.size(), 2U);
}

TEST_F(Fusion, AnotherSpaceEndsTheGroup) {
    t.assign(x, t.load(y));
    t.assign({{z, t.load(y)}}, t.space(4));
    const detail::program work = fused();
    ASSERT_EQ(work.statements.size(), 2U);
    EXPECT_NE(work.statements[0].ended_by.find("shape"), std::string_view::npos);
}

TEST_F(Fusion, AReadOfOtherPositionsWaitsForTheStore) {
    t.assign(local, sum_of(x, y));
    t.assign(z, t.load_reversed(local));
    const detail::program work = fused();
    ASSERT_EQ(work.statements.size(), 2U);
    EXPECT_EQ(arrays_written(work, work.statements[0]), std::vector{local});
}

TEST_F(Fusion, OverwritingWhatTheGroupReadElsewhereRenames) {
    t.assign(z, t.load_reversed(x));
    t.assign(x, t.load(y));
    const detail::program work = fused();
    ASSERT_EQ(work.statements.size(), 1U);
    EXPECT_TRUE(work.statements[0].outputs.at(1).renamed);
}

TEST_F(Fusion, AWriteToOtherPositionsWaitsForReadsAndStores) {
    t.assign(z, t.load(x));
    t.assign_reversed(x, t.load(y));
    t.assign(x, sum_of(x, z));
    EXPECT_EQ(fused().statements.size(), 3U);
}

TEST_F(Fusion, GroupsAreCutAtEitherLimit) {
    for (int k = 0; k != 40; ++k)
        t.assign(x, t.apply(op::add, {t.load(x), t.argument(number::of(static_cast<float>(k)))}));
    for (const detail::kernel_limits limits :
         {detail::kernel_limits{64, no_limits.work}, {no_limits.argument_bytes, 32}}) {
        const detail::program work = fused(limits);
        EXPECT_GT(work.statements.size(), 1U);
        EXPECT_LE(work.statements.size(), 6U);
        EXPECT_TRUE(fits(work, limits));
    }
}

TEST_F(Fusion, NothingToDoIsNoKernel) {
    t.assign(local, sum_of(x, y));
    EXPECT_TRUE(fused().statements.empty());
}

}  // namespace
}  // namespace sinter_test
