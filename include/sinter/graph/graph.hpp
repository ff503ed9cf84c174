#pragma once

#include <functional>
#include <span>
#include <unordered_map>
#include <vector>

#include <sinter/graph/node.hpp>

namespace sinter::detail {

/// A list of nodes in which no two are equal: adding a node again returns the first one.
class graph {
public:
    /// A member of a bundle, or of a record of zeros, is that value itself.
    node_id add(const node& added);

    /// An element-wise operation, with the conversions of its type rule.
    node_id apply(op code, node_id a, node_id b = no_node, node_id c = no_node);
    node_id cast(node_id value, element_type type);
    node_id constant(number value) { return add(constant_node(value)); }

    /// By value, because adding a node moves the others.
    node operator[](node_id id) const { return nodes_[id]; }
    std::size_t size() const { return nodes_.size(); }

    /// Every node that the roots depend on, and the roots, children first.
    std::vector<node_id> reachable(std::span<const node_id> roots) const;

    bool holds(std::span<const node_id> ids, op code) const;

    /// Rebuilds the roots from the leaves up. `replace` gets each node, with its children already
    /// rebuilt, and returns it or the node to use in its place.
    void rewrite(std::span<node_id* const> roots, const std::function<node_id(node_id)>& replace);

private:
    struct node_hash {
        std::size_t operator()(const node& key) const;
    };

    std::vector<node> nodes_;
    std::unordered_map<node, node_id, node_hash> ids_;
};

}  // namespace sinter::detail
