#include <sinter/graph/aliasing.hpp>

#include <gtest/gtest.h>

#include "support/interpreter.hpp"

namespace sinter_test {
namespace {

class Aliasing : public testing::Test {
protected:
    Aliasing() {
        t.values[x] = numbers_of<float>({1, 2, 3, 4});
        t.values[y] = numbers_of<float>({5, 6, 7, 8});
    }

    std::vector<bool> renamed() const {
        detail::program work = t.parse();
        rename_aliased_outputs(work);
        EXPECT_TRUE(computes_the_same(work, t));
        std::vector<bool> result;
        for (const detail::output& written : work.statements[0].outputs)
            result.push_back(written.renamed);
        return result;
    }

    tape t;
    node_id x = t.array();
    node_id y = t.array();
};

TEST_F(Aliasing, AReadAtTheSamePositionNeedsNoTemporary) {
    t.assign({{x, t.load(y)}, {y, t.apply(op::add, {t.load(x), t.load(y)})}});
    EXPECT_EQ(renamed(), (std::vector{false, false}));
}

TEST_F(Aliasing, AnotherArrayMayBeReadAnywhere) {
    t.assign(x, t.load_reversed(y));
    EXPECT_EQ(renamed(), std::vector{false});
}

TEST_F(Aliasing, ATargetReadElsewhereIsRenamed) {
    t.assign(x, t.load_reversed(x));
    EXPECT_FALSE(computes_the_same(t.parse(), t));
    EXPECT_EQ(renamed(), std::vector{true});
}

TEST_F(Aliasing, AnotherOutputsReadCounts) {
    t.assign({{x, t.load(y)}, {y, t.load_reversed(x)}});
    EXPECT_EQ(renamed(), (std::vector{true, false}));
}

}  // namespace
}  // namespace sinter_test
