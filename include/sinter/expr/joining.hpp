#pragma once

#include <tuple>

#include <sinter/expr/reshaping.hpp>

// Lazy arrays made of several operands, or of none.

namespace sinter {

namespace detail {

template <class First>
auto concat_along(int /*unused*/, const First& first) {
    return capture(first);
}

/// The first, padded to the whole with the second as the value beyond its edge.
template <class First, class Second, class... Rest>
auto concat_along(int along, const First& first, const Second& second, const Rest&... rest) {
    static_assert(First::rank == Second::rank, "arrays that are joined must have one rank");
    using type = cpp_type<common_type(type_of<First>, type_of<Second>), value_type_of<First>>;
    require_conversion<value_type_of<Second>, type>();
    const auto [left, right] = concat_maps(first.extents(), second.extents(), along);
    return concat_along(along,
                        make_indexing<void, term_kind::remap, First::rank>(
                            left, cast<type>(first), remap<First::rank>(second, right)),
                        rest...);
}

/// Calls `join` with the axis, which is the last argument or else 0, and the other arguments.
template <class Join, class... Arguments>
auto with_trailing_axis(const Join& join, const Arguments&... arguments) {
    const auto all = std::forward_as_tuple(arguments...);
    constexpr std::size_t last = sizeof...(Arguments) - 1;
    if constexpr (device_operand<std::tuple_element_t<last, decltype(all)>>)
        return join(0, arguments...);
    else
        return [&]<std::size_t... K>(std::index_sequence<K...>) {
            return join(axis<1>(std::get<last>(all)).list[0], std::get<K>(all)...);
        }(std::make_index_sequence<last>{});
}

}  // namespace detail

/// Joins operands along axis 0, or along an `axis` given last.
template <shaped_operand First, class... Rest>
auto concat(const First& first, const Rest&... rest) {
    return detail::with_trailing_axis(
        [](int along, const auto&... parts) { return detail::concat_along(along, parts...); },
        first, rest...);
}

/// Joins operands of one shape along a new first axis, or along a new `axis` given last.
template <shaped_operand First, class... Rest>
auto stack(const First& first, const Rest&... rest) {
    const auto join = [&](int along, const auto&... parts) {
        (detail::require_equal("stack", first.extents(), parts.extents()), ...);
        return detail::concat_along(
            along,
            detail::remap<First::rank + 1>(parts, detail::new_axis_map(parts.extents(), along))...);
    };
    return detail::with_trailing_axis(join, first, rest...);
}

/// `auto [X, Y] = meshgrid(x, y)`. As in NumPy, x runs along the rows: the shape is (ny, nx).
template <shaped_operand X, shaped_operand Y>
    requires(X::rank == 1 && Y::rank == 1)
auto meshgrid(const X& x, const Y& y) {
    const std::array shape{y.size(), x.size()};
    return std::tuple(broadcast_to(x, shape), broadcast_to(y(_, newaxis), shape));
}

/// The shape is (ny, nx, nz).
template <shaped_operand X, shaped_operand Y, shaped_operand Z>
    requires(X::rank == 1 && Y::rank == 1 && Z::rank == 1)
auto meshgrid(const X& x, const Y& y, const Z& z) {
    const std::array shape{y.size(), x.size(), z.size()};
    return std::tuple(broadcast_to(x(_, newaxis), shape),
                      broadcast_to(y(_, newaxis, newaxis), shape), broadcast_to(z, shape));
}

/// Ones on the diagonal.
template <element T = double, std::integral Rows, std::integral Columns>
auto eye(Rows rows, Columns columns) {
    return broadcast_to(cast<T>(index(0) == index(1)), rows, columns);
}

template <element T = double, std::integral Size>
auto eye(Size size) {
    return eye<T>(size, size);
}

/// Element (i, j) is `a[i] * b[j]`.
template <shaped_operand A, shaped_operand B>
    requires(A::rank == 1 && B::rank == 1)
auto outer(const A& a, const B& b) {
    return a.capture()(_, newaxis) * broadcast_to(b, b.size());  // An index() in b stays b's own.
}

}  // namespace sinter
