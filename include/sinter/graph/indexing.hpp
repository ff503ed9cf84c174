#pragma once

#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// What a coordinate outside its axis stands for.
enum class edge_rule : std::uint8_t {
    none,     ///< It cannot happen.
    clamp,    ///< a a | a b c | c c
    wrap,     ///< b c | a b c | a b
    reflect,  ///< c b | a b c | b a
    constant  ///< Another value. The coordinate is clamped, so that loading is safe.
};

/// Added to an edge node's rule when the coordinate may be more than one period away.
inline constexpr std::uint16_t far_edge = 8;

/// Who runs a fold's loop.
enum class loop_kind : std::uint8_t {
    serial,             ///< Each lane, for its own position.
    team_for_position,  ///< A team of work-items, whose lanes run along the loop.
    team_for_row        ///< The same, once for a whole row of positions.
};

enum class store_mode : std::uint8_t {
    assign,
    scatter,  ///< At places that the data chooses, and only where the guard holds.
    scatter_add,
    scatter_max,
    skeleton  ///< Nothing is stored. The value is a tuple of what a skeleton reads.
};

// The details of the items of that tuple.
inline constexpr std::uint16_t skeleton_operation = 2;
inline constexpr std::uint16_t first_skeleton_input = 3;
inline constexpr std::size_t skeleton_input_count = 4;

}  // namespace sinter::detail
