#include <sinter/graph/faults.hpp>

#include <gtest/gtest.h>

#include <sinter/graph/schedule.hpp>

#include "support/interpreter.hpp"

namespace sinter_test {
namespace {

using words = std::set<std::size_t>;

class Faults : public testing::Test {
protected:
    Faults() { t.values[d] = numbers_of<int>({1, 0, 2, 3}); }

    node_id quotient(op code = op::divide) { return t.apply(code, {t.load(n), t.load(d)}); }
    node_id d_is_zero() { return t.apply(op::logical_not, {t.load(d)}); }

    /// Whether assigning the value sets a fault word.
    bool faults(node_id value) const {
        tape whole = t;
        whole.assign(z, value);
        detail::program work = whole.parse();
        add_fault_checks(work);
        return !run_as_kernels(work, whole.values).fault_words.empty();
    }

    tape t;
    node_id n = t.array(element_type::int32);
    node_id d = t.array(element_type::int32);
    node_id z = t.array(element_type::int32);
};

TEST_F(Faults, AKernelThatCannotFaultPaysNothing) {
    t.assign(z, t.apply(op::divide, {t.cast(t.load(n), element_type::float32), t.load(d)}));
    detail::program work = t.parse();
    EXPECT_EQ(add_fault_checks(work).words, 0U);
    EXPECT_TRUE(work.statements[0].checks.empty());
}

TEST_F(Faults, DivisionAndModuloFaultOnlyOnZero) {
    EXPECT_TRUE(faults(quotient()));
    EXPECT_TRUE(faults(t.apply(op::sin, {quotient(op::modulo)})));
    t.values[d][1] = number::of(-1);
    EXPECT_FALSE(faults(quotient()));
    EXPECT_FALSE(faults(quotient(op::modulo)));
}

TEST_F(Faults, WhereGuardsEachBranchButNotItsCondition) {
    EXPECT_FALSE(faults(t.apply(op::where, {t.load(d), quotient(), t.load(n)})));
    EXPECT_FALSE(faults(t.apply(op::where, {d_is_zero(), t.load(n), quotient()})));
    EXPECT_TRUE(faults(t.apply(op::where, {d_is_zero(), quotient(), t.load(n)})));
    EXPECT_TRUE(faults(t.apply(op::where, {t.load(d), t.load(n), quotient()})));
    EXPECT_TRUE(faults(t.apply(op::where, {quotient(), t.load(n), t.load(n)})));
}

TEST_F(Faults, LogicalOperatorsGuardTheirRightSide) {
    EXPECT_FALSE(faults(t.apply(op::logical_and, {t.load(d), quotient()})));
    EXPECT_FALSE(faults(t.apply(op::logical_or, {d_is_zero(), quotient()})));
    EXPECT_TRUE(faults(t.apply(op::logical_and, {quotient(), t.load(d)})));
    EXPECT_TRUE(faults(t.apply(op::logical_or, {t.load(d), quotient()})));
    EXPECT_TRUE(faults(t.apply(op::bit_and, {t.load(d), quotient()})));
}

TEST_F(Faults, ASharedValueFaultsWhereAnyUseIsUnguarded) {
    const node_id guarded = t.apply(op::where, {t.load(d), quotient(), t.load(n)});
    EXPECT_TRUE(faults(t.apply(op::add, {guarded, quotient()})));
}

TEST_F(Faults, EachOutputHasItsOwnWordAndSources) {
    const node_id clean = t.array(element_type::int32);
    const node_id guarded = t.array(element_type::int32);
    t.assign({{guarded, t.apply(op::logical_and, {t.load(d), quotient()})},
              {clean, t.load(n)},
              {z, quotient()}});
    detail::program work = t.parse();
    const detail::fault_plan plan = add_fault_checks(work);

    const auto& flows = plan.statements.at(0);
    EXPECT_EQ(plan.words, 2U);
    EXPECT_EQ(flows.at(1).target, clean);
    EXPECT_EQ(flows.at(1).sources, std::vector{n});
    EXPECT_FALSE(flows.at(1).word);
    EXPECT_EQ(run_as_kernels(work, t.values).fault_words, words{flows.at(2).word.value()});
}

TEST_F(Faults, APartlyWrittenArrayKeepsItsOwnSuspicion) {
    t.assign_reversed(z, t.position());
    detail::program work = t.parse();
    EXPECT_EQ(add_fault_checks(work).statements.at(0).at(0).sources, std::vector{z});
}

TEST_F(Faults, ACheckOutlivesItsDeadStore) {
    t.assign(t.array(element_type::int32, detail::array_unobserved), quotient());
    const detail::schedule done = make_schedule(t.nodes(), no_limits);
    ASSERT_EQ(done.kernels.statements.size(), 1U);
    EXPECT_TRUE(done.kernels.statements[0].outputs.empty());
    EXPECT_EQ(run_as_kernels(done.kernels, t.values).fault_words, words{0});
}

TEST_F(Faults, OutputsPastTheLastWordShareIt) {
    for (std::size_t k = 0; k != detail::fault_words_per_tape + 5; ++k) t.assign(z, quotient());
    detail::program work = t.parse();
    const detail::fault_plan plan = add_fault_checks(work);
    EXPECT_EQ(plan.words, detail::fault_words_per_tape);
    EXPECT_EQ(plan.statements.back().at(0).word, detail::fault_words_per_tape - 1);
}

}  // namespace
}  // namespace sinter_test
