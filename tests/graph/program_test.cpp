#include <sinter/graph/program.hpp>

#include <gtest/gtest.h>

#include "support/tape.hpp"

namespace sinter_test {
namespace {

TEST(Program, RepeatedLoadsAndSubexpressionsMerge) {
    tape t;
    const node_id x = t.array();
    const node_id two = t.argument(number::of(2.0F));
    const auto log = [&] { return t.apply(op::log, {t.apply(op::multiply, {two, t.load(x)})}); };
    t.assign(t.array(), t.apply(op::add, {t.apply(op::multiply, {log(), log()}), log()}));

    const detail::program work = t.parse();
    ASSERT_EQ(work.statements.size(), 1U);
    EXPECT_EQ(count_of(op::load, work, work.statements[0]), 1U);
    EXPECT_EQ(count_of(op::log, work, work.statements[0]), 1U);
    EXPECT_EQ(count_of(op::multiply, work, work.statements[0]), 2U);
}

TEST(Program, ArgumentsOfEqualValueStayApart) {
    tape t;
    t.assign(t.array(), t.apply(op::add, {t.argument(number::of(2)), t.argument(number::of(2))}));
    const detail::program work = t.parse();
    EXPECT_EQ(count_of(op::argument, work, work.statements[0]), 2U);
}

TEST(Program, AStatementHoldsTheStoresSinceTheLast) {
    tape t;
    const node_id x = t.array();
    const node_id y = t.array();
    t.assign({{x, t.load(y)}, {y, t.load(x)}});
    t.assign(y, t.position());

    const detail::program work = t.parse();
    ASSERT_EQ(work.statements.size(), 2U);
    EXPECT_EQ(arrays_written(work, work.statements[0]), (std::vector{x, y}));
    EXPECT_EQ(arrays_written(work, work.statements[1]), std::vector{y});
    EXPECT_EQ(work.reads_of(work.statements[0]).size(), 2U);
    EXPECT_TRUE(work.reads_of(work.statements[1]).empty());
}

TEST(Program, OfTwoOutputsToOneArrayTheLaterWins) {
    tape t;
    const node_id x = t.array();
    const node_id later = t.argument(number::of(2.0F));
    t.assign({{x, t.argument(number::of(1.0F))}, {x, later}});

    const detail::program work = t.parse();
    ASSERT_EQ(work.statements[0].outputs.size(), 1U);
    EXPECT_EQ(work.nodes[work.statements[0].outputs[0].value].origin(), later);
}

TEST(Program, TemporariesTakePlacesAfterTheTape) {
    tape t;
    t.assign(t.array(), t.position());
    detail::program work = t.parse();
    const node_id space = work.statements[0].space;
    const node_id first = work.add_temporary(element_type::int8, space);
    const node_id second = work.add_temporary(element_type::int8, space);
    EXPECT_EQ(work.nodes[work.array_of(first)].origin(), t.nodes().size());
    EXPECT_EQ(work.nodes[work.array_of(second)].origin(), t.nodes().size() + 2);
    EXPECT_NE(work.nodes[work.array_of(first)].detail & detail::array_unobserved, 0);
}

TEST(Program, ArgumentBytesCoverEveryPointerAndScalar) {
    tape t;
    const node_id scaled = t.apply(op::multiply, {t.load(t.array()), t.argument(number::of(2.0))});
    t.assign(t.array(), scaled);
    const detail::program work = t.parse();
    const auto taken =
        detail::kernel_limits::taken_by(work.nodes, work.nodes_of(work.statements[0]));
    EXPECT_GE(taken.argument_bytes, 2 * sizeof(void*) + sizeof(double));
    EXPECT_TRUE(taken.admits(taken));
    EXPECT_FALSE((detail::kernel_limits{taken.argument_bytes - 1, taken.work}).admits(taken));
    EXPECT_FALSE((detail::kernel_limits{taken.argument_bytes, taken.work - 1}).admits(taken));
}

}  // namespace
}  // namespace sinter_test
