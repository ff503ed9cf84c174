#include <sinter/graph/dead_stores.hpp>

#include <gtest/gtest.h>

#include "support/tape.hpp"

namespace sinter_test {
namespace {

using detail::last_readers;
using detail::read_after_program;

class DeadStores : public testing::Test {
protected:
    last_readers readers() const {
        detail::program work = t.parse();
        return remove_dead_stores(work);
    }

    tape t;
    node_id x = t.array();
    node_id y = t.array();
    node_id local = t.array(element_type::float32, detail::array_unobserved);
    node_id blank = t.array(element_type::float32, detail::array_unobserved | detail::array_blank);
};

TEST_F(DeadStores, AStoreThatIsOverwrittenGoes) {
    t.assign(x, t.position());
    t.assign(x, t.load(y));
    EXPECT_EQ(readers(), (last_readers{{}, {read_after_program}}));
}

TEST_F(DeadStores, AStoreLivesUntilItsLastReader) {
    t.assign(x, t.position());
    t.assign(y, t.load(x));
    t.assign(x, t.apply(op::negate, {t.load(x)}));
    EXPECT_EQ(readers(), (last_readers{{2}, {read_after_program}, {read_after_program}}));
}

TEST_F(DeadStores, APartialWriteDoesNotKillTheStoreBefore) {
    t.assign(x, t.position());
    t.assign_reversed(x, t.load(y));
    EXPECT_EQ(readers(), (last_readers{{read_after_program}, {read_after_program}}));
}

TEST_F(DeadStores, ALocalThatOnlyFeedsADeadStoreGoesToo) {
    t.assign(local, t.load(x));
    t.assign({{blank, t.load(local)}, {y, t.load(x)}});
    EXPECT_EQ(readers(), (last_readers{{}, {read_after_program}}));
}

TEST_F(DeadStores, ABlankArrayIsZeroUntilItIsWritten) {
    t.assign(blank, t.apply(op::add, {t.load(blank), t.load(local)}));
    t.assign(y, t.load(blank));
    detail::program work = t.parse();
    fold_blank_arrays(work);
    EXPECT_EQ(count_of(op::constant, work, work.statements[0]), 1U);
    EXPECT_EQ(count_of(op::load, work, work.statements[0]), 1U);
    EXPECT_EQ(count_of(op::constant, work, work.statements[1]), 0U);
    EXPECT_EQ(count_of(op::load, work, work.statements[1]), 1U);
}

}  // namespace
}  // namespace sinter_test
