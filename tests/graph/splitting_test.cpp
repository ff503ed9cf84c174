#include <sinter/graph/splitting.hpp>

#include <gtest/gtest.h>

#include "support/interpreter.hpp"

namespace sinter_test {
namespace {

class Splitting : public testing::Test {
protected:
    node_id filled_array() {
        const node_id array = t.array(element_type::int32);
        t.values[array] = random_values(element_type::int32, 4, random);
        return array;
    }

    detail::program split(const detail::kernel_limits& limits) const {
        detail::program work = t.parse();
        split_at_limits(work, limits);
        EXPECT_TRUE(computes_the_same(work, t));
        EXPECT_TRUE(fits(work, limits));
        return work;
    }

    random_engine random{1};
    tape t;
    /// The least that OpenCL allows.
    detail::kernel_limits smallest_device{1024, no_limits.work};
};

TEST_F(Splitting, WhatFitsIsLeftAlone) {
    t.assign(filled_array(), t.apply(op::add, {t.load(filled_array()), t.load(filled_array())}));
    const detail::program work = split(smallest_device);
    EXPECT_EQ(work.statements.size(), 1U);
    EXPECT_TRUE(work.temporaries.empty());
}

TEST_F(Splitting, ASumOfManyArraysTakesFewKernels) {
    const node_id target = filled_array();
    node_id sum = t.load(target);
    for (int k = 0; k != 600; ++k) sum = t.apply(op::add, {sum, t.load(filled_array())});
    t.assign(target, t.apply(op::multiply, {sum, t.load(target)}));
    const std::size_t kernels = split(smallest_device).statements.size();
    EXPECT_GE(kernels, 5U);
    EXPECT_LE(kernels, 7U);
}

TEST_F(Splitting, ABalancedTreeOfScalarsFits) {
    std::vector<node_id> terms;
    for (std::int64_t k = 0; k != 512; ++k) terms.push_back(t.argument(number::of(k * k)));
    for (std::size_t k = 0; k + 1 < terms.size(); k += 2)
        terms.push_back(t.apply(op::subtract, {terms[k], terms[k + 1]}));
    t.assign(filled_array(), terms.back());
    EXPECT_GT(split(smallest_device).statements.size(), 4U);
}

TEST_F(Splitting, ALongChainIsCutAtTheWorkLimit) {
    const node_id x = filled_array();
    node_id value = t.load(x);
    for (int k = 0; k != 100; ++k) value = t.apply(op::add, {value, t.load(x)});
    t.assign(x, value);
    EXPECT_GT(split({smallest_device.argument_bytes, 32}).statements.size(), 3U);
}

TEST_F(Splitting, ManyOutputsStillReadBeforeTheyWrite) {
    std::vector<node_id> arrays(200);
    for (node_id& array : arrays) array = filled_array();
    std::vector<tape::assignment> rotation;
    for (std::size_t k = 0; k != arrays.size(); ++k)
        rotation.push_back({arrays[k], t.load(arrays[(k + 1) % arrays.size()])});
    t.assign(rotation);
    EXPECT_GT(split(smallest_device).statements.size(), 1U);
}

}  // namespace
}  // namespace sinter_test
