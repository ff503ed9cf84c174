#include <sinter/expr/index_map.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <numeric>

#include <sinter/base/error.hpp>

namespace sinter::detail {
namespace {

constexpr std::int64_t most_weights = 1024;

index_map empty_map(const extents& from, edge_rule edge = edge_rule::none) {
    index_map map;
    map.from = from;
    map.edge = edge;
    return map;
}

/// Gives the view its next axis, which runs along an axis of the operand.
void append_axis(index_map& map, std::size_t axis, std::int64_t extent, std::int64_t offset = 0,
                 std::int64_t step = 1, bool has_edge = false) {
    map.axes.at(axis) = {static_cast<int>(map.to.rank()), has_edge, step, offset};
    map.to.push_back(extent);
}

void append_range(index_map& map, std::size_t axis, const subscript& item) {
    const std::int64_t extent = map.from[axis];
    const bool is_forward = item.step > 0;
    const auto resolved = [&](std::optional<std::int64_t> end, std::int64_t otherwise) {
        if (end && extent != 0 && (*end < -extent || *end > extent))
            throw range_error(
                fmt::format("the range end {} is out of range for axis {} of shape {}", *end, axis,
                            to_string(map.from)));
        if (!end || extent == 0) return otherwise;
        return std::min(*end < 0 ? *end + extent : *end, is_forward ? extent : extent - 1);
    };
    if (item.step == 0) throw shape_error("the step of a range cannot be 0");
    const std::int64_t start = resolved(item.start, is_forward ? 0 : extent - 1);
    const std::int64_t stop = resolved(item.stop, is_forward ? extent : -1);
    // A longer step reaches no second element, and could overflow.
    const std::int64_t step = std::clamp(item.step, -extent - 1, extent + 1);
    const std::int64_t distance = is_forward ? stop - start : start - stop;
    const std::int64_t count = distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0;
    append_axis(map, axis, count, start, step);
}

/// An equal offset that lies within one period of the axis.
std::int64_t nearest_offset(std::int64_t offset, std::int64_t extent, edge_rule edge) {
    if (extent == 0) return 0;
    if (edge == edge_rule::wrap) return offset % extent;
    if (edge != edge_rule::reflect) return std::clamp(offset, -extent, extent);
    const std::int64_t period = std::max<std::int64_t>(2 * (extent - 1), 1);
    offset %= period;
    return offset >= extent ? offset - period : offset <= -extent ? offset + period : offset;
}

}  // namespace

std::size_t checked_axis(std::int64_t axis, const extents& shape, std::size_t rank) {
    const auto count = static_cast<std::int64_t>(rank);
    if (axis < -count || axis >= count)
        throw shape_error(
            fmt::format("axis {} is out of range for shape {}", axis, to_string(shape)));
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

unsigned checked_axes(std::span<const int> axes, const extents& shape) {
    unsigned mask = 0;
    for (const int axis : axes) {
        const unsigned bit = 1U << checked_axis(axis, shape, shape.rank());
        if ((mask & bit) != 0)
            throw shape_error(
                fmt::format("axis {} of shape {} is named twice", axis, to_string(shape)));
        mask |= bit;
    }
    return mask;
}

void require_index(const extents& shape, std::size_t axis, std::int64_t index) {
    if (index < 0 || index >= shape[axis])
        throw range_error(fmt::format("the index {} is out of range for axis {} of shape {}", index,
                                      axis, to_string(shape)));
}

std::size_t extent_along(const extents& shape, int axis) {
    return static_cast<std::size_t>(length_along(shape, {&axis, 1}));
}

std::int64_t length_along(const extents& shape, std::span<const int> axes) {
    extents lengths;
    for (const int axis : axes) lengths.push_back(shape[checked_axis(axis, shape, shape.rank())]);
    return lengths.size();
}

std::int64_t mapped_position(const index_map& map, std::int64_t position) {
    std::int64_t result = 0;
    for (std::size_t axis = 0; axis != map.from.rank(); ++axis) {
        const axis_map& next = map.axes.at(axis);
        const auto source = static_cast<std::size_t>(next.source);
        const std::int64_t along =
            next.source < 0 ? 0 : position / map.to.stride(source) % map.to[source];
        result += (next.offset + next.step * along) * map.from.stride(axis);
    }
    return result;
}

index_map slice_map(const extents& from, std::span<const subscript> items) {
    index_map map = empty_map(from);
    std::size_t axis = 0;
    for (const subscript& item : items) {
        if (item.is == subscript::form::new_axis) {
            map.to.push_back(1);
        } else if (item.is == subscript::form::range) {
            append_range(map, axis++, item);
        } else {
            const std::int64_t index = item.start.value_or(0);
            require_index(from, axis, index);
            map.axes.at(axis++).offset = index;
        }
    }
    for (; axis != from.rank(); ++axis) append_axis(map, axis, from[axis]);
    return map;
}

index_map permute_map(const extents& from, std::span<const int> order) {
    checked_axes(order, from);
    index_map map = empty_map(from);
    map.is_shifted = false;
    for (const int next : order) {
        const std::size_t axis = checked_axis(next, from, from.rank());
        append_axis(map, axis, from[axis]);
    }
    return map;
}

index_map transpose_map(const extents& from) {
    std::array<int, max_rank> order{};
    std::iota(order.rbegin(), order.rend(), 0);
    return permute_map(from, std::span(order).last(from.rank()));
}

index_map reverse_map(const extents& from, unsigned axes) {
    index_map map = empty_map(from);
    for (std::size_t axis = 0; axis != from.rank(); ++axis) {
        const bool is_reversed = (axes >> axis & 1U) != 0;
        append_axis(map, axis, from[axis], is_reversed ? from[axis] - 1 : 0, is_reversed ? -1 : 1);
    }
    return map;
}

index_map diagonal_map(const extents& from, std::int64_t offset) {
    index_map map = empty_map(from);
    offset = std::clamp(offset, -from[0], from[1]);
    const std::int64_t row = std::max<std::int64_t>(-offset, 0);
    const std::int64_t column = std::max<std::int64_t>(offset, 0);
    map.axes[1] = {0, false, 1, column};
    append_axis(map, 0, std::min(from[0] - row, from[1] - column), row);
    return map;
}

index_map new_axis_map(const extents& from, int axis) {
    std::array<subscript, max_rank + 1> items{};
    const std::size_t place = checked_axis(axis, from, from.rank() + 1);
    items.at(place).is = subscript::form::new_axis;
    return slice_map(from, std::span(items).first(place + 1));
}

index_map shift_map(const extents& from, std::span<const std::int64_t> offsets, edge_rule edge) {
    index_map map = empty_map(from, edge);
    for (std::size_t axis = 0; axis != from.rank(); ++axis)
        append_axis(map, axis, from[axis], nearest_offset(offsets[axis], from[axis], edge), 1,
                    offsets[axis] != 0 || from.rank() == 1);
    return map;
}

index_map pad_map(const extents& from, std::span<const pad_widths> widths, edge_rule edge) {
    index_map map = empty_map(from, edge);
    for (std::size_t axis = 0; axis != from.rank(); ++axis) {
        const auto [before, after] = widths[axis];
        // As extents, they are checked for sign and size.
        const std::int64_t added = extents{before}.size() + extents{after}.size();
        if (added != 0 && from[axis] == 0 && edge != edge_rule::constant)
            throw shape_error(
                fmt::format("axis {} of shape {} is empty, so only a constant can pad it", axis,
                            to_string(from)));
        append_axis(map, axis, from[axis] + added, -before, 1, added != 0);
    }
    return map;
}

std::array<index_map, 2> concat_maps(const extents& first, const extents& second, int axis) {
    const std::size_t along = checked_axis(axis, first, first.rank());
    for (std::size_t other = 0; other != first.rank(); ++other)
        if (other != along && first[other] != second[other])
            throw shape_error(fmt::format("cannot join the shapes {} and {} along axis {}",
                                          to_string(first), to_string(second), axis));
    const auto padded = [&](const extents& from, pad_widths added) {
        std::array<pad_widths, max_rank> widths{};
        widths.at(along) = added;
        return pad_map(from, widths, edge_rule::constant);
    };
    std::array maps{padded(first, {0, second[along]}), padded(second, {first[along], 0})};
    maps[1].edge = edge_rule::clamp;
    return maps;
}

shape_change reshape_map(const extents& from, std::span<const std::int64_t> sizes) {
    extents given;
    for (const std::int64_t size : sizes) given.push_back(size == -1 ? 1 : size);
    const std::int64_t rest = given.size() == 0 ? 0 : from.size() / given.size();
    extents to;
    for (const std::int64_t size : sizes) to.push_back(size == -1 ? rest : size);
    if (to.size() != from.size() || std::ranges::count(sizes, -1) > 1)
        throw shape_error(
            fmt::format("cannot reshape {} to ({})", to_string(from), fmt::join(sizes, ", ")));
    return {from, to};
}

shape_change broadcast_map(const extents& from, const extents& to) {
    if (!broadcasts_to(from, to))
        throw shape_error(
            fmt::format("cannot broadcast shape {} to {}", to_string(from), to_string(to)));
    return {from.rank() == 0 ? to : from, to};
}

gather_map take_map(const extents& from, const extents& indices, int axis) {
    gather_map map{{from, {}}, checked_axis(axis, from, from.rank()), indices};
    for (std::size_t next = 0; next != from.rank(); ++next) {
        if (next != map.axis)
            map.to.push_back(from[next]);
        else
            for (const std::int64_t extent : indices) map.to.push_back(extent);
    }
    return map;
}

fold_map reduce_map(const char* name, reduction_kind kind, const extents& from,
                    std::span<const int> axes, bool keeps_axes) {
    fold_map map{{from, {}}, checked_axes(axes, from), keeps_axes, kind};
    for (std::size_t axis = 0; axis != from.rank(); ++axis) {
        const bool is_reduced = (map.reduced_axes >> axis & 1U) != 0;
        if (!is_reduced || keeps_axes) map.to.push_back(is_reduced ? 1 : from[axis]);
        if (is_reduced && from[axis] == 0 && name != nullptr)
            throw shape_error(fmt::format("{} needs at least one element along axis {} of shape {}",
                                          name, axis, to_string(from)));
    }
    return map;
}

stencil_map convolve_map(const extents& from, const extents& window,
                         std::vector<element_value> weights, edge_rule edge) {
    require_small_window(window);
    return {{from, from}, window, std::move(weights), edge};
}

product_map sparse_product_map(const extents& shape, const extents& operand,
                               decltype(product_map::matrix) matrix) {
    if (shape[1] != operand.size())
        throw shape_error(fmt::format("cannot multiply a sparse matrix of shape {} by shape {}",
                                      to_string(shape), to_string(operand)));
    return {{operand, {shape[0]}}, std::move(matrix)};
}

void require_small_window(const extents& window) {
    if (window.size() == 0 || window.size() > most_weights)
        throw shape_error(fmt::format("convolve takes from 1 to {} weights, not the shape {}",
                                      most_weights, to_string(window)));
}

}  // namespace sinter::detail
