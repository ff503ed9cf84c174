#pragma once

#include <concepts>

#include <sinter/expr/functions.hpp>
#include <sinter/expr/subscripts.hpp>

// Lazy sequences, with no array behind them.

namespace sinter {

namespace detail {

using position_terminal = terminal<simple_leaf<term_kind::position, std::int64_t, 0, bool>>;

using coordinate_terminal = terminal<simple_leaf<term_kind::coordinate, std::int64_t, 0, int>>;

template <std::size_t Rank, class Inner>
using sized_terminal = terminal<indexing_leaf<term_kind::sized, Rank, shape_change, Inner>>;

/// Broadcasts an expression to a shape, which is how one that has none gets a size.
template <std::size_t Rank, operand T>
sized_terminal<Rank, captured<T>> with_shape(T&& value, const extents& shape) {
    return {{{{{capture(std::forward<T>(value))}, {shape, shape}}}}};
}

/// How many steps start before `stop`. Throws `shape_error` for a step of 0.
std::int64_t step_count(std::int64_t start, std::int64_t stop, std::int64_t step);
std::int64_t step_count(double start, double stop, double step);

template <class... T>
using sequence_type =
    std::conditional_t<(std::integral<T> && ...), std::int64_t, std::common_type_t<float, T...>>;

}  // namespace detail

/// The row-major position of each element, as `int64_t`. It takes its size from its surroundings.
inline detail::position_terminal index() { return {}; }

/// The coordinate of each element along an axis.
inline detail::coordinate_terminal index(axis<1> along) { return {{{{along.list[0]}}}}; }
inline detail::coordinate_terminal index(int along) { return index(axis{along}); }

/// 0, 1, ..., count - 1, as `int64_t`.
template <std::integral Count>
auto arange(Count count) {
    return detail::with_shape<1>(index(), detail::make_extents(count > 0 ? count : Count{0}));
}

/// From `start` up to but without `stop`. Integers give `int64_t`.
template <plain_element Start, plain_element Stop, plain_element Step = int>
auto arange(Start start, Stop stop, Step step = 1) {
    using type = detail::sequence_type<Start, Stop, Step>;
    using wide = std::conditional_t<std::integral<type>, type, double>;
    const std::int64_t count = detail::step_count(static_cast<wide>(start), static_cast<wide>(stop),
                                                  static_cast<wide>(step));
    return detail::with_shape<1>(
        static_cast<type>(start) + cast<type>(index()) * static_cast<type>(step), {count});
}

/// `count` evenly spaced values, the first and last exactly as given. Integers give `double`.
template <plain_element First, plain_element Last, std::integral Count>
auto linspace(First first, Last last, Count count) {
    using type = std::conditional_t<std::integral<First> && std::integral<Last>, double,
                                    std::common_type_t<First, Last>>;
    const detail::extents shape = detail::make_extents(count);
    const std::int64_t steps = shape.size() > 1 ? shape.size() - 1 : 1;
    const auto step = (static_cast<long double>(last) - static_cast<long double>(first)) /
                      static_cast<long double>(steps);
    const auto inner = static_cast<type>(first) + cast<type>(index()) * static_cast<type>(step);
    return detail::with_shape<1>(where(index() == steps, static_cast<type>(last), inner), shape);
}

}  // namespace sinter
