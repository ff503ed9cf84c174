#include <sinter/expr/frame.hpp>

#include <algorithm>
#include <bit>

namespace sinter::detail {

affine& affine::add(const affine& other, std::int64_t factor) {
    for (const part& next : other.parts) {
        const auto same = std::ranges::find(parts, next.index, &part::index);
        if (same != parts.end())
            same->stride += next.stride * factor;
        else
            parts.push_back({next.index, next.stride * factor});
    }
    offset += other.offset * factor;
    is_shifted = is_shifted || other.is_shifted;
    return *this;
}

node_id index_writer::node_of(const affine& form) {
    node_id sum = form.is_shifted || form.parts.empty() ? given(form.offset) : no_node;
    for (const auto [index, stride] : form.parts) {
        const node_id product =
            stride == 1 ? index : recorded.apply(op::index_multiply, type, index, given(stride));
        sum = sum == no_node ? product : recorded.apply(op::index_add, type, sum, product);
    }
    return sum;
}

// Indices are never negative, so one high multiplication and an addition divide them exactly.
node_id index_writer::quotient(node_id index, std::int64_t divisor) {
    __extension__ using uint128 = unsigned __int128;
    const auto by = static_cast<std::uint64_t>(std::max<std::int64_t>(divisor, 1));
    const auto shift = static_cast<unsigned>(std::bit_width(by - 1));
    const uint128 factor = (((uint128{1} << shift) - by) << (8 * size_of(type))) / by + 1;
    const node_id multiplier = given(static_cast<std::int64_t>(factor));
    return recorded.add({op::quotient, type, 0, {index, multiplier, given(shift)}}, by);
}

node_id index_writer::edge(node_id index, std::int64_t extent, edge_rule rule, bool is_far) {
    const auto detail =
        static_cast<std::uint16_t>(static_cast<int>(rule) + (is_far ? far_edge : 0));
    return recorded.add({op::edge, type, detail, {index, given(extent), no_node}});
}

node_id index_writer::loop(node_id count, loop_kind kind) {
    return recorded.add({op::loop,
                         type,
                         static_cast<std::uint16_t>(kind),
                         {count, no_node, recorded.here().nodes}});
}

node_id index_writer::bounded(node_id value, interval range) {
    const std::array ends{static_cast<std::int32_t>(range.first),
                          static_cast<std::int32_t>(range.last - 1)};
    return recorded.add({op::bounded, type, 0, {value, no_node, no_node}},
                        std::bit_cast<std::uint64_t>(ends));
}

coordinates index_writer::split(const affine& position, const extents& shape, std::size_t axes) {
    coordinates result(axes);
    if (axes == 0) return result;
    result[0] = position;
    for (std::size_t axis = axes - 1; axis != 0; --axis) {
        const node_id whole = node_of(result[0]);
        const node_id outer = quotient(whole, shape[axis]);
        const node_id extent = given(std::max<std::int64_t>(shape[axis], 1));
        result[axis] = affine::of(recorded.apply(op::rest, type, whole, outer, extent));
        result[0] = affine::of(outer);
    }
    return result;
}

node_id index_writer::access(node_id array, const affine& position) {
    node_id sum = no_node;
    for (const affine::part& next : position.parts) {
        const auto key = static_cast<std::uint64_t>(next.stride);
        const node_id product =
            recorded.once({key, aspect_of(memory_of::product, array, next.index)},
                          [&] { return node_of({{next}}); });
        sum = sum == no_node ? product
                             : recorded.once({sum, aspect_of(memory_of::sum, product)}, [&] {
                                   return recorded.apply(op::index_add, type, sum, product);
                               });
    }
    const auto offset = static_cast<std::uint64_t>(position.offset);
    return recorded.once({offset, aspect_of(memory_of::access, array, sum)}, [&] {
        return recorded.add_leaf(op::access, recorded[array].type, offset, array, sum);
    });
}

frame::frame(index_writer& writer, const extents& extent, node_id space)
    : indices(writer),
      shape(extent),
      id(writer.recorded.next_frame()),
      is_in_order(true),
      space_(space) {}

frame::frame(const frame& outer, const extents& extent, coordinates at,
             std::optional<affine> position)
    : indices(outer.indices),
      shape(extent),
      id(indices.recorded.next_frame()),
      repeats(outer.repeats),
      coordinates_(std::move(at)),
      position_(std::move(position)) {}

// The statements of one space share its index nodes, so that their accesses can be equal.
node_id frame::of_space(op code) const {
    return indices.recorded.once(
        {space_, aspect_of(memory_of::space_index, static_cast<unsigned>(code))},
        [&] { return indices.recorded.apply(code, indices.type, no_node); });
}

void frame::split_space() const {
    const auto key = [&](std::size_t axis) {
        return tape::identity{space_, aspect_of(memory_of::space_index, 0, axis + 1)};
    };
    if (indices.recorded.find(key(0)) == no_node) {
        coordinates made = has_rows() ? indices.split(row(), shape, shape.rank() - 1)
                                      : indices.split(position(), shape, shape.rank());
        if (has_rows()) made.push_back(affine::of(of_space(op::column)));
        for (std::size_t axis = 0; axis != shape.rank(); ++axis)
            indices.recorded.remember(key(axis), made[axis].parts.front().index);
    }
    for (std::size_t axis = 0; axis != shape.rank(); ++axis)
        coordinates_.push_back(affine::of(indices.recorded.find(key(axis))));
}

const affine& frame::coordinate(std::size_t axis) const {
    if (coordinates_.empty() && is_statement()) split_space();
    if (coordinates_.empty()) coordinates_ = indices.split(position(), shape, shape.rank());
    return coordinates_[axis];
}

const affine& frame::position() const {
    if (position_) return *position_;
    if (is_statement()) return position_.emplace(affine::of(of_space(op::position)));
    affine sum;
    for (std::size_t axis = 0; axis != shape.rank(); ++axis)
        sum.add(coordinates_[axis], shape.stride(axis));
    return position_.emplace(std::move(sum));
}

frame frame::broadcast_from(const extents& operand) const {
    coordinates at(operand.rank());
    const std::size_t skipped = shape.rank() - operand.rank();
    for (std::size_t axis = 0; axis != operand.rank(); ++axis)
        if (operand[axis] == shape[skipped + axis]) at[axis] = coordinate(skipped + axis);
    frame result(*this, operand, std::move(at));
    result.repeats = repeats || operand.size() != shape.size();
    return result;
}

frame frame::reshaped_from(const extents& operand) const {
    frame result(*this, operand, {}, position());
    result.is_in_order = is_in_order;
    return result;
}

}  // namespace sinter::detail
