// The terms of records, and calls of users' functions.

#include <sinter/expr/lowering.hpp>

#include <fmt/format.h>

#include <sinter/base/error.hpp>
#include <sinter/exec/storage.hpp>
#include <sinter/expr/scalar_division.hpp>

namespace sinter::detail {

node_id statement_writer::lower_host_record(const element_value& value, std::uint64_t capture,
                                            std::uint32_t piece) {
    if (is_plain(value.type()))
        return captured_argument(recorded, capture, value.plain(value.type()), piece);
    const std::vector<component>& all = record_of(value.type()).components;
    // One number may become several records, so the type is part of what names an argument.
    const std::size_t first =
        ((std::size_t{piece} << 8U) + static_cast<std::size_t>(value.type())) * most_components;
    node_id rest = no_node;
    for (std::size_t k = all.size(); k-- != 0;) {
        const node_id part =
            captured_argument(recorded, capture, value.plain(all[k].type, all[k].offset),
                              static_cast<std::uint32_t>(first + k));
        rest = recorded.apply(op::bundle, value.type(), part, rest);
    }
    return rest;
}

node_id statement_writer::lower_parts(const term& whole, const term* list, std::size_t first,
                                      const frame& at) {
    const std::vector<component>& parts = record_of(whole.type).parts;
    if (list == nullptr && first == parts.size()) return no_node;
    if (list == nullptr || first == parts.size())
        throw error(
            fmt::format("make needs {} values for a {}", parts.size(), to_string(whole.type)));
    const term& item = *list->operands[0];
    if (!converts(item.type, parts[first].type))
        throw error(fmt::format("make was given {} for {}{}, which is {}", to_string(item.type),
                                to_string(whole.type), parts[first].path,
                                to_string(parts[first].type)));
    const node_id part = lower(item, at, parts[first].type);
    return recorded.apply(op::bundle, whole.type, part,
                          lower_parts(whole, list->operands[1], first + 1, at));
}

node_id statement_writer::divide_lanes(op code, node_id dividend, const host_value& divisor) {
    const element_type type = recorded[dividend].type;
    if (is_plain(type)) return divide_by_scalar(recorded, code, dividend, divisor);
    const std::vector<component>& lanes = record_of(type).components;
    node_id rest = no_node;
    for (std::size_t k = lanes.size(); k-- != 0;) {
        const node_id lane = recorded.add({op::member,
                                           lanes[k].type,
                                           static_cast<std::uint16_t>(lanes[k].offset),
                                           {dividend, no_node, no_node}});
        rest =
            recorded.apply(op::bundle, type, divide_by_scalar(recorded, code, lane, divisor), rest);
    }
    return rest;
}

/// The other members keep what an earlier output gave them, else their values; or have 0 added.
void statement_writer::widen_to_element(pending_store& written) {
    const node_id place = written.operands[0];
    written.type = recorded[place].type;
    node_id element = static_cast<store_mode>(written.detail) == store_mode::scatter_add
                          ? recorded.constant({written.type, 0})
                          : recorded.apply(op::load, written.type, place);
    for (const pending_store& earlier : std::span(stores_.data(), &written))
        if (earlier.operands[0] == place) element = earlier.operands[1];
    written.operands[1] = recorded.add(
        {op::replace, written.type, written.offset, {element, written.operands[1], no_node}});
}

node_id statement_writer::lower_guarded(const term& next, const frame& at, element_type type,
                                        node_id condition, bool holds) {
    const guard inner{condition, holds, guards_};
    guards_ = &inner;
    const node_id result = lower(next, at, type);
    guards_ = inner.outer;
    return result;
}

node_id statement_writer::lower_arguments(const term* list, const frame& at) {
    if (list == nullptr) return no_node;
    const term& item = *list->operands[0];
    const node_id value = lower(item, at, item.type);
    return recorded.apply(op::tuple, item.type, value, lower_arguments(list->operands[1], at));
}

/// A function might never return from an argument that `where` is there to keep from it.
node_id statement_writer::lower_call(const term& next, const frame& at) {
    const node_id arguments = lower_arguments(next.operands[0], at);
    node_id is_used = no_node;
    for (const guard* around = guards_; around != nullptr; around = around->outer)
        is_used =
            both(is_used, around->holds ? around->condition
                                        : recorded.apply(op::logical_not, element_type::boolean,
                                                         around->condition));
    return recorded.add({op::call, next.type, 0, {arguments, is_used, next.detail}});
}

node_id statement_writer::lower_table(const term& next) {
    const auto& [shape, unused, capture] = next.get<shape_change>();
    const term* source = next.operands[0];
    while (source->kind == term_kind::cast && source->operands[0]->type == next.type)
        source = source->operands[0];
    const node_id array =
        recorded.once({capture, aspect_of(memory_of::stored_fold, outermost)}, [&, &shape = shape] {
            // An empty array may have no storage to name.
            if (shape.size() == 0) return recorded.array(make_storage(owner, next.type, {1}));
            return recorded.array(source->kind == term_kind::array ? source->get<storage_handle>()
                                                                   : stored(*source, shape));
        });
    const node_id index = recorded.once(
        {array, aspect_of(memory_of::table, size_of(indices.type))}, [&, &shape = shape] {
            return recorded.apply(op::table, indices.type, indices.given(shape.size()));
        });
    ++recorded.fault_sources;
    reads_.push_back(indices.access(array, affine::of(index)));
    return recorded.apply(op::load, next.type, reads_.back());
}

}  // namespace sinter::detail
