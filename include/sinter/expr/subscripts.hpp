#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>

#include <sinter/expr/capture.hpp>

// What stands between the parentheses of `A(...)`, and how axes are named.

namespace sinter {

/// A whole axis, or the open end of a range.
inline constexpr struct whole_axis_t {
} _;  // NOLINT(readability-identifier-naming)

/// Adds an axis of extent 1.
inline constexpr struct new_axis_t {
} newaxis;

namespace detail {

template <class T>
concept range_end = index_value<T> || std::same_as<T, whole_axis_t>;

/// A huge unsigned value must stay too large, and not become negative.
template <index_value Index>
std::int64_t signed_index(const Index& index) {
    using T = value_type_of<Index>;
    const auto value = static_cast<T>(index);
    constexpr auto largest = std::numeric_limits<std::int64_t>::max();
    if constexpr (std::is_unsigned_v<T> && sizeof(T) == 8)
        if (value > static_cast<T>(largest)) return largest;
    return static_cast<std::int64_t>(value);
}

/// An item of a braced list of sizes or offsets, which need not have one type.
struct any_index {
    any_index() = default;
    template <index_value Index>
    any_index(Index index) : value(signed_index(index)) {}  // NOLINT(*-explicit-*)

    std::int64_t value = 0;
};

template <std::size_t Count>
using index_list = any_index[Count];  // NOLINT(*-c-arrays): only this deduces a length from braces

template <std::size_t Count>
std::array<std::int64_t, Count> values_of(const index_list<Count>& list) {
    std::array<std::int64_t, Count> values{};
    for (std::size_t k = 0; k != Count; ++k) values[k] = list[k].value;
    return values;
}

}  // namespace detail

/// From `start` up to but without `stop`. A negative end counts from the end of the axis, and `_`
/// is as far as the axis goes. The step may be negative.
struct range {
    template <detail::range_end Start, detail::range_end Stop, std::integral Step = int>
    range(Start start, Stop stop, Step step = 1) {
        if constexpr (detail::index_value<Start>) item.start = detail::signed_index(start);
        if constexpr (detail::index_value<Stop>) item.stop = detail::signed_index(stop);
        item.step = detail::signed_index(step);
    }

    detail::subscript item;
};

/// One or several axes, as in `axis{0}` or `axis{0, 2}`. Negative ones count from the last.
template <std::size_t Count>
struct axis {
    template <std::integral... Axes>
        requires(sizeof...(Axes) == Count)
    explicit axis(Axes... which)
        : list{detail::saturating_cast<int>(static_cast<double>(which))...} {}

    std::array<int, Count> list;
};

template <std::integral... Axes>
axis(Axes...) -> axis<sizeof...(Axes)>;

/// Keeps each reduced axis, with extent 1, so that the result broadcasts back.
inline constexpr struct keepdims_t {
} keepdims;

}  // namespace sinter
