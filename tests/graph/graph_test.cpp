#include <sinter/graph/graph.hpp>

#include <gtest/gtest.h>

#include "support/tape.hpp"

namespace sinter_test {
namespace {

class Graph : public testing::Test {
protected:
    node_id leaf(element_type type) {
        return nodes.add({op::argument, type, 0, {no_node, no_node, next_origin++}});
    }

    detail::graph nodes;
    node_id next_origin = 0;
    node_id x = leaf(element_type::float32);
    node_id y = leaf(element_type::float32);
};

TEST_F(Graph, EqualNodesMerge) {
    const node_id sum = nodes.apply(op::add, x, y);
    const std::size_t size = nodes.size();
    EXPECT_EQ(nodes.apply(op::add, x, y), sum);
    EXPECT_EQ(nodes.size(), size);
    EXPECT_NE(nodes.apply(op::add, x, x), sum);
    EXPECT_NE(nodes.apply(op::subtract, x, y), sum);
}

TEST_F(Graph, ConversionsAreExplicitNodes) {
    const node_id byte = leaf(element_type::uint8);
    const node sum = nodes[nodes.apply(op::add, byte, x)];
    EXPECT_EQ(sum.type, element_type::float32);
    EXPECT_EQ(sum.operands[0], nodes.cast(byte, element_type::float32));
    EXPECT_EQ(sum.operands[1], x);

    const node count = nodes[nodes.apply(op::popcount, byte)];
    EXPECT_EQ(count.code, op::cast);
    EXPECT_EQ(count.type, element_type::int32);
    EXPECT_EQ(nodes[count.operands[0]].type, element_type::uint8);
}

TEST_F(Graph, ConstantsMergeByTypeAndBits) {
    const node_id zero = nodes.constant(number::of(0.0));
    EXPECT_EQ(nodes.constant(number::of(0.0)), zero);
    EXPECT_NE(nodes.constant(number::of(-0.0)), zero);
    EXPECT_NE(nodes.constant(number::of(0)), zero);
    for (const element_type type : all_types)
        for (const number value : edge_values(type))
            EXPECT_PRED2(same, constant_value(nodes[nodes.constant(value)]), value);
}

TEST_F(Graph, ACastOfAConstantIsAConstant) {
    EXPECT_EQ(nodes.cast(nodes.constant(number::of(300.5)), element_type::uint8),
              nodes.constant(number::of(std::uint8_t{255})));
}

TEST_F(Graph, ReachableListsChildrenFirstAndOnce) {
    const node_id square = nodes.apply(op::multiply, y, y);
    nodes.apply(op::sin, x);
    const node_id root = nodes.apply(op::add, square, y);
    EXPECT_EQ(nodes.reachable(std::vector{root, square, no_node}), (std::vector{y, square, root}));
}

TEST_F(Graph, OriginsAndConstantBitsAreNotChildren) {
    const node_id constant = nodes.constant(number::of(x));
    const node_id argument =
        nodes.add({op::argument, element_type::int32, 0, {no_node, no_node, y}});
    EXPECT_EQ(nodes.reachable(std::vector{constant, argument}), (std::vector{constant, argument}));
}

TEST_F(Graph, RewriteMergesWhatBecomesEqual) {
    const node_id sin_x = nodes.apply(op::sin, x);
    node_id root = nodes.apply(op::add, sin_x, nodes.apply(op::sin, y));
    nodes.rewrite(std::vector{&root}, [&](node_id id) { return id == y ? x : id; });
    EXPECT_EQ(root, nodes.apply(op::add, sin_x, sin_x));
}

TEST_F(Graph, ALongSharedChainIsWalkedOnceWithNoRecursion) {
    constexpr std::size_t depth = 50'000;
    node_id root = x;
    for (std::size_t k = 0; k != depth; ++k) root = nodes.apply(op::add, root, root);
    nodes.rewrite(std::vector{&root}, [&](node_id id) { return id == x ? y : id; });
    const std::vector<node_id> found = nodes.reachable({&root, 1});
    EXPECT_EQ(found.size(), depth + 1);
    EXPECT_EQ(found.front(), y);
}

}  // namespace
}  // namespace sinter_test
