#include <sinter/graph/graph.hpp>

#include <algorithm>
#include <sinter/base/record.hpp>
#include <string_view>

namespace sinter::detail {

std::size_t graph::node_hash::operator()(const node& key) const {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&key), sizeof key});
}

node_id graph::add(const node& added) {
    if (added.code == op::member) {
        node whole = nodes_[added.operands[0]];
        if (whole.code == op::constant) return constant({added.type, 0});
        if (whole.code == op::bundle) {
            for (auto k = record_of(whole.type).index_at(added.detail); k != 0; --k)
                whole = nodes_[whole.operands[1]];
            return whole.operands[0];
        }
    }
    const auto [entry, is_new] = ids_.try_emplace(added, static_cast<node_id>(nodes_.size()));
    if (is_new) nodes_.push_back(added);
    return entry->second;
}

node_id graph::apply(op code, node_id a, node_id b, node_id c) {
    node result{code, {}, 0, {a, b, c}};
    const auto type_of = [&](node_id id) { return nodes_[id == no_node ? a : id].type; };
    const operation_types types = types_of(code, {type_of(a), type_of(b), type_of(c)});
    for (std::size_t k = 0; k != info_of(code).arity; ++k)
        result.operands[k] = cast(result.operands[k], types.operands[k]);
    result.type = types.computed;
    return cast(add(result), types.result);
}

node_id graph::cast(node_id value, element_type type) {
    const node source = nodes_[value];
    if (source.type == type) return value;
    if (source.code == op::constant) return constant(convert(constant_value(source), type));
    return add({op::cast, type, 0, {value, no_node, no_node}});
}

std::vector<node_id> graph::reachable(std::span<const node_id> roots) const {
    std::vector<bool> seen(nodes_.size());
    std::vector<node_id> found;
    const auto visit = [&](node_id id) {
        if (id == no_node || seen[id]) return;
        seen[id] = true;
        found.push_back(id);
    };
    std::ranges::for_each(roots, visit);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next != found.size(); ++next)
        for_each_child(nodes_[found[next]], visit);
    std::ranges::sort(found);
    return found;
}

bool graph::holds(std::span<const node_id> ids, op code) const {
    return std::ranges::any_of(ids, [&](node_id id) { return nodes_[id].code == code; });
}

void graph::rewrite(std::span<node_id* const> roots,
                    const std::function<node_id(node_id)>& replace) {
    std::vector<node_id> old_roots;
    for (const node_id* root : roots) old_roots.push_back(*root);
    std::unordered_map<node_id, node_id> rebuilt{{no_node, no_node}};
    for (const node_id id : reachable(old_roots)) {
        node copy = nodes_[id];
        for (node_id& child : std::span(copy.operands).first(child_count(copy.code)))
            child = rebuilt.at(child);
        rebuilt[id] = replace(add(copy));
    }
    for (node_id* root : roots) *root = rebuilt.at(*root);
}

}  // namespace sinter::detail
