#pragma once

#include <array>
#include <cstdint>
#include <span>

#include <sinter/base/number.hpp>
#include <sinter/graph/operation.hpp>

namespace sinter::detail {

using node_id = std::uint32_t;
inline constexpr node_id no_node = ~node_id{0};

/// What is known of an array when its tape runs.
enum array_flags : std::uint16_t {
    array_unobserved = 1,  ///< Nothing outside the tape can read it again.
    array_blank = 2,       ///< It is also still all zeros, with no memory behind it.
    array_unpadded = 4,    ///< Its memory may end with its last element, and start off a vector.
};

/// Nodes refer to earlier nodes by index. They hold no padding and no run-time value, so the bytes
/// of a list of nodes are its whole structure.
struct node {
    op code{};
    element_type type{};
    std::uint16_t detail = 0;
    std::array<node_id, 3> operands{no_node, no_node, no_node};

    /// Where a leaf or an access keeps its place on the tape.
    node_id origin() const { return operands[2]; }

    friend bool operator==(const node&, const node&) = default;
};
static_assert(std::has_unique_object_representations_v<node>);

/// How many of the leading operands refer to nodes. Any of them may be `no_node`.
constexpr std::size_t child_count(op code) {
    switch (code) {
        case op::constant:
        case op::argument:
        case op::space:
        case op::array: return 0;
        case op::loop:
        case op::call:
        case op::dense_access:
        case op::access: return 2;
        default: return 3;
    }
}

/// Calls `visit` with each child of a node.
template <class Visitor>
void for_each_child(const node& parent, Visitor&& visit) {
    for (const node_id child : std::span(parent.operands).first(child_count(parent.code)))
        if (child != no_node) visit(child);
}

inline node constant_node(number value) {
    const auto low = static_cast<node_id>(value.bits);
    const auto high = static_cast<node_id>(value.bits >> 32U);
    return {op::constant, value.type, 0, {low, high, no_node}};
}

inline number constant_value(const node& constant) {
    return {constant.type, std::uint64_t{constant.operands[1]} << 32U | constant.operands[0]};
}

inline bool is_access(const node& n) { return n.code == op::access || n.code == op::dense_access; }

}  // namespace sinter::detail
