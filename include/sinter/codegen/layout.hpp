#pragma once

#include <span>

#include <sinter/graph/program.hpp>

namespace sinter::detail {

/// How a kernel's work-items cover its space.
enum class layout : std::uint8_t {
    /// Whole arrays in order, and single elements. It runs over the buffers' padding too, so it has
    /// no tail, and `i` counts from the start of the part.
    plain,
    flat,   ///< Positions in order. Lanes outside the range repeat the nearest one inside.
    tiles,  ///< The same along rows, with a team of work-items on each.
    teams   ///< One position for each team, whose lanes run along its folds.
};

/// A user's function might never return from whatever padding holds, and wrapped memory has none.
bool allows_padding(const program& work, std::span<const node_id> ids);

layout layout_of(const program& work, const statement& kernel, std::span<const node_id> ids);

}  // namespace sinter::detail
