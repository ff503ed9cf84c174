#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <sinter/base/extents.hpp>
#include <sinter/expr/term.hpp>
#include <sinter/graph/indexing.hpp>
#include <sinter/graph/reduction_kind.hpp>

// The payloads of the terms that change how an operand is indexed, and the checked functions that
// make them. Axes may count from the end, as in NumPy.

namespace sinter::detail {

/// The shape of an operand, and of what is made from it.
struct shape_change {
    extents from;
    extents to;
    std::uint64_t capture = next_capture();
};

/// One coordinate of the operand: `offset + step * (coordinate `source` of the view)`.
struct axis_map {
    int source = -1;  ///< -1 for none.
    bool has_edge = false;
    std::int64_t step = 1;
    std::int64_t offset = 0;
};

/// Slices, permutations, shifts and paddings are all this.
struct index_map : shape_change {
    std::array<axis_map, max_rank> axes{};
    edge_rule edge = edge_rule::none;
    bool is_shifted = true;  ///< False where the offsets are 0 by construction.
};

/// One axis is indexed by an expression of shape `indices`.
struct gather_map : shape_change {
    std::size_t axis = 0;
    extents indices;
};

struct fold_map : shape_change {
    unsigned reduced_axes = 0;  ///< A bit for each.
    bool keeps_axes = false;
    reduction_kind kind{};
};

/// A weighted sum of neighbours.
struct stencil_map : shape_change {
    extents window;
    std::vector<element_value> weights;
    edge_rule edge{};
};

struct sparse_storage;

struct product_map : shape_change {
    /// The inner pointer changes with the matrix's values. Null for a matrix that has no shape.
    std::shared_ptr<std::shared_ptr<const sparse_storage>> matrix;
};

/// One item of `A(...)`.
struct subscript {
    enum class form : std::uint8_t { range, index, new_axis };

    form is = form::range;
    std::optional<std::int64_t> start = {};
    std::optional<std::int64_t> stop = {};
    std::int64_t step = 1;
};

/// What a pad adds before and after an axis.
using pad_widths = std::array<std::int64_t, 2>;

std::size_t checked_axis(std::int64_t axis, const extents& shape, std::size_t rank);
unsigned checked_axes(std::span<const int> axes, const extents& shape);

/// Throws `range_error` unless the index lies within the axis.
void require_index(const extents& shape, std::size_t axis, std::int64_t index);
void require_small_window(const extents& window);

std::size_t extent_along(const extents& shape, int axis);

/// The product of the extents of those axes.
std::int64_t length_along(const extents& shape, std::span<const int> axes);

/// The operand's row-major position for one of the view's, with no edge rule.
std::int64_t mapped_position(const index_map& map, std::int64_t position);

index_map slice_map(const extents& from, std::span<const subscript> items);
index_map permute_map(const extents& from, std::span<const int> order);
index_map transpose_map(const extents& from);
index_map reverse_map(const extents& from, unsigned axes);
index_map diagonal_map(const extents& from, std::int64_t offset);
index_map new_axis_map(const extents& from, int axis);
index_map shift_map(const extents& from, std::span<const std::int64_t> offsets, edge_rule edge);
index_map pad_map(const extents& from, std::span<const pad_widths> widths, edge_rule edge);

/// The two operands of a concatenation, each padded to the whole.
std::array<index_map, 2> concat_maps(const extents& first, const extents& second, int axis);

/// One size may be -1, for whatever is left.
shape_change reshape_map(const extents& from, std::span<const std::int64_t> sizes);
/// An operand that has a shape keeps its own positions; one that has none takes the result's.
shape_change broadcast_map(const extents& from, const extents& to);
gather_map take_map(const extents& from, const extents& indices, int axis);
/// `name` is for the message about an empty axis, or null if that has a result.
fold_map reduce_map(const char* name, reduction_kind kind, const extents& from,
                    std::span<const int> axes, bool keeps_axes);
stencil_map convolve_map(const extents& from, const extents& window,
                         std::vector<element_value> weights, edge_rule edge);

product_map sparse_product_map(const extents& shape, const extents& operand,
                               decltype(product_map::matrix) matrix);

}  // namespace sinter::detail
