#pragma once

// Functions of each short vector of an array. `dot` and `norm` reduce over the whole array instead.

#include <sinter/expr/members.hpp>

namespace sinter {

template <class T>
concept vec_operand = operand<T> && detail::is_vec(detail::type_of<T>);

/// Of an array or a view it is a view. Throws `range_error` if there is no such lane.
template <vec_operand V>
    requires device_operand<V>
auto lane(V&& v, std::int64_t index) {
    using type = detail::scalar_type<detail::value_type_of<V>>;
    return detail::member_at<type>(
        std::forward<V>(v), detail::offset_within<type>(lanes_of(detail::type_of<V>), index));
}

/// The sum of the products of the lanes: OpenCL's `dot`.
template <vec_operand A, vec_operand B>
    requires operands<A, B>
auto inner(const A& a, const B& b) {
    return detail::apply<detail::op::inner>(a, b);
}

/// Of three lanes, or of the first three of four; the fourth is then 0.
template <vec_operand A, vec_operand B>
    requires operands<A, B>
auto cross(const A& a, const B& b) {
    return detail::apply<detail::op::cross>(a, b);
}

/// It overflows or underflows only if the result does.
template <vec_operand V>
    requires device_operand<V>
auto length(const V& v) {
    return detail::apply<detail::op::length>(v);
}

template <vec_operand A, vec_operand B>
    requires operands<A, B>
auto distance(const A& a, const B& b) {
    return length(a - b);
}

/// Of length 1, except that zeros stay zeros.
template <vec_operand V>
    requires device_operand<V>
auto normalize(const V& v) {
    return detail::apply<detail::op::normalize>(v);
}

}  // namespace sinter
