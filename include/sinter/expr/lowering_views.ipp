// The terms that change how their operand is indexed.

#include <sinter/expr/lowering.hpp>

#include <sinter/expr/axis_reduction.hpp>
#include <sinter/expr/scalar_division.hpp>

namespace sinter::detail {

frame statement_writer::remapped(const index_map& map, const frame& at, node_id* is_inside) {
    coordinates inner(map.from.rank());
    for (std::size_t axis = 0; axis != inner.size(); ++axis) {
        const auto [source, has_edge, step, offset] = map.axes.at(axis);
        inner[axis].offset = offset;
        inner[axis].is_shifted = map.is_shifted;
        if (source >= 0) inner[axis].add(at.coordinate(static_cast<std::size_t>(source)), step);
        if (!has_edge) continue;

        const std::int64_t extent = map.from[axis];
        const std::int64_t beyond = map.to[static_cast<std::size_t>(source)] + offset - extent;
        const node_id wanted = indices.node_of(inner[axis]);
        const node_id safe =
            indices.edge(wanted, extent, map.edge, std::max(-offset, beyond) >= extent);
        if (is_inside != nullptr)
            *is_inside =
                both(*is_inside, recorded.apply(op::equal, element_type::boolean, wanted, safe));
        inner[axis] = affine::of(safe);
    }
    return {at, map.from, std::move(inner)};
}

node_id statement_writer::lower_remap(const term& next, const index_map& map, const frame& at) {
    const bool has_fill = map.edge == edge_rule::constant;
    const node_id fill = has_fill ? lower(*next.operands[1], at, next.type) : no_node;
    if (map.from.size() == 0) return has_fill ? fill : recorded.constant({next.type, 0});
    node_id is_inside = no_node;
    const node_id value =
        lower(*next.operands[0], remapped(map, at, has_fill ? &is_inside : nullptr), next.type);
    return is_inside == no_node ? value
                                : recorded.apply(op::where, next.type, is_inside, value, fill);
}

frame statement_writer::gathered(const term& next, const frame& at, node_id& is_valid) {
    const auto& map = next.get<gather_map>();
    const std::size_t after = map.axis + map.indices.rank();
    // A negative index becomes a large one.
    const bool is_wide = size_of(next.operands[1]->type) == 8 || size_of(indices.type) == 8;
    const element_type type = is_wide ? element_type::uint64 : element_type::uint32;

    coordinates inner;
    node_id index = no_node;
    if (map.from.rank() == 1) {
        index = lower(*next.operands[1], at, type);
    } else {
        coordinates of_index;
        for (std::size_t axis = 0; axis != map.to.rank(); ++axis)
            (axis >= map.axis && axis < after ? of_index : inner).push_back(at.coordinate(axis));
        frame index_frame(at, map.indices, std::move(of_index));
        index_frame.repeats = true;
        index = lower(*next.operands[1], index_frame, type);
    }
    const node_id extent = recorded.argument(convert(number::of(map.from[map.axis]), type));
    ++recorded.fault_sources;
    is_valid = both(is_valid, indices.less(index, extent));
    inner.insert(inner.begin() + static_cast<std::ptrdiff_t>(map.axis),
                 affine::of(recorded.apply(op::checked, indices.type, index, extent)));
    frame result(at, map.from, std::move(inner));
    result.repeats = true;
    return result;
}

node_id statement_writer::lower_stencil(const term& next, const frame& at) {
    const auto& map = next.get<stencil_map>();
    coordinates centre;
    for (std::size_t axis = 0; axis != at.shape.rank(); ++axis)
        centre.push_back(at.coordinate(axis));
    frame around(at, at.shape, std::move(centre));
    around.repeats = true;
    node_id sum = no_node;
    for (std::uint32_t k = 0; k != map.weights.size(); ++k) {
        std::array<std::int64_t, max_rank> offsets{};
        for (std::size_t axis = 0; axis != map.window.rank(); ++axis)
            offsets.at(axis) =
                (map.window[axis] - 1) / 2 - k / map.window.stride(axis) % map.window[axis];
        const node_id value = lower_remap(next, shift_map(map.from, offsets, map.edge), around);
        const node_id weight = lower_host_record(map.weights[k], map.capture, k);
        const node_id product = recorded.apply(op::multiply, next.type, weight, value);
        sum = k == 0 ? product : recorded.apply(op::add, next.type, sum, product);
    }
    return sum;
}

node_id statement_writer::lower_view(const term& next, const frame& at) {
    const auto& change = next.get<shape_change>();
    // An empty view may begin outside its array, and a bad index still lands on its first element.
    if (change.to.size() == 0) return recorded.constant({next.type, 0});
    if (next.kind == term_kind::fold) return lower_axis_reduction(*this, next, at);
    const bool is_elementwise = next.kind == term_kind::gather && change.from.rank() == 1;
    if (change.to != at.shape && !is_elementwise)
        return lower_view(next, at.broadcast_from(change.to));

    const term& operand = *next.operands[0];
    switch (next.kind) {
        case term_kind::sized:
            if (change.from == change.to) return lower(operand, at, next.type);
            return lower(operand, at.broadcast_from(change.from), next.type);
        case term_kind::reshape: return lower(operand, at.reshaped_from(change.from), next.type);
        case term_kind::remap: return lower_remap(next, next.get<index_map>(), at);
        case term_kind::product: return lower_product(next, at);
        case term_kind::stencil: return lower_stencil(next, at);
        default: break;
    }
    node_id is_valid = no_node;
    const frame inner = gathered(next, at, is_valid);
    // The fault must reach the result even if the operand does not use the index.
    const node_id checked = inner.coordinate(next.get<gather_map>().axis).parts.front().index;
    return recorded.apply(op::after, next.type, lower(operand, inner, next.type), checked);
}

node_id statement_writer::place_of(const term& target, const frame& at, node_id& is_valid,
                                   std::uint16_t& offset) {
    if (target.kind == term_kind::array) return access(target.get<storage_handle>(), at);
    const auto within = [&](const frame& inner) {
        return place_of(*target.operands[0], inner, is_valid, offset);
    };
    offset = static_cast<std::uint16_t>(offset + target.detail);
    if (target.kind == term_kind::member) return within(at);
    if (target.kind == term_kind::gather) return within(gathered(target, at, is_valid));
    if (target.kind == term_kind::remap)
        return within(remapped(target.get<index_map>(), at, nullptr));
    return within(at.reshaped_from(target.get<shape_change>().from));
}

}  // namespace sinter::detail
