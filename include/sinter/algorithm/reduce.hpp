#pragma once

#include <limits>

#include <sinter/expr/complex.hpp>
#include <sinter/expr/functions.hpp>
#include <sinter/expr/geometry.hpp>
#include <sinter/expr/reduce_all.hpp>

// Reductions of whole expressions. Each is one launch, whose result stays on the device.

namespace sinter {

namespace detail {

template <reduction_kind Kind, class T>
using reduced = cpp_type<reduced_type(Kind, element_type_of<computed_type<T>>), T>;

template <reduction_kind Kind, class T>
using reduced_scalar = scalar<reduced<Kind, T>>;

/// Integers count as `double`, as in <cmath>.
template <class Value, class T = value_type_of<Value>>
using real_type_of = with_scalar_type<
    T, std::conditional_t<std::is_floating_point_v<scalar_type<T>>, scalar_type<T>, double>>;

/// The operand as a reduction takes it.
template <reduction_kind Kind, class Value>
decltype(auto) reducible(const Value& value) {
    using enum reduction_kind;
    constexpr element_type type = type_of<Value>;
    constexpr bool is_ordered =
        Kind == argmin || Kind == argmax ? is_real(type) : !is_complex(type);
    static_assert(
        Kind == custom || (!is_structure(type) && (Kind < min || Kind > argmax || is_ordered)),
        "this reduction does not take these elements; take a part with real, abs, lane or field");
    if constexpr (is_short_float(type))
        return cast<float>(value);
    else
        return value.capture();
}

template <reduction_kind Kind, class Value>
reduced_scalar<Kind, value_type_of<Value>> reduce_with(const char* name, const Value& value,
                                                       std::optional<number> if_empty = {}) {
    const auto& tree = reducible<Kind>(value);
    return reduced_scalar<Kind, value_type_of<Value>>(
        reduce_all(name, terms_of(tree).root(), {Kind}, if_empty));
}

template <class T>
using parameter_terminal =
    terminal<simple_leaf<term_kind::parameter, canonical<T>, 0, std::uint16_t>>;

/// A user's operator, as an expression of two parameters.
template <class T, class Result = T, class Operation>
auto traced(const Operation& operation) {
    const parameter_terminal<T> a{{{{0}}}};
    const parameter_terminal<T> b{{{{1}}}};
    auto combined = cast<Result>(operation(a, b));
    static_assert(decltype(combined)::rank == 0,
                  "an operator or a comparator may use its arguments and scalars, but no array");
    return combined;
}

template <class Value, class Initial>
using custom_type =
    value_type_of<decltype(where(true, std::declval<Initial>(), std::declval<Value>()))>;

/// Narrower integers sum exactly; 64-bit ones could overflow.
template <class Value>
auto summand_of_mean(const Value& value) {
    using T = value_type_of<Value>;
    return cast<std::conditional_t<sizeof(scalar_type<T>) == 8, with_scalar_type<T, double>, T>>(
        value);
}

/// One term of `dot`.
template <class A, class B>
auto wide_product(const A& a, const B& b) {
    using total = scalar_type<reduced<reduction_kind::sum, value_type_of<decltype(a * b)>>>;
    const auto left = cast<with_scalar_type<value_type_of<A>, total>>(a);
    const auto right = cast<with_scalar_type<value_type_of<B>, total>>(b);
    if constexpr (complex_operand<A>)
        return conj(left) * right;
    else if constexpr (vec_operand<A> || vec_operand<B>)
        return inner(left, right);
    else
        return left * right;
}

}  // namespace detail

/// Integers and `bool` sum in 64 bits. Floating sums are compensated, so their error does not grow
/// with the size.
template <shaped_operand Value>
detail::reduced_scalar<detail::reduction_kind::sum, typename Value::value_type> sum(
    const Value& value) {
    return detail::reduce_with<detail::reduction_kind::sum>("sum", value, detail::number::of(0));
}

template <shaped_operand Value>
detail::reduced_scalar<detail::reduction_kind::prod, typename Value::value_type> prod(
    const Value& value) {
    return detail::reduce_with<detail::reduction_kind::prod>("prod", value, detail::number::of(1));
}

/// NaN if there is one. `min`, `max`, `argmin` and `argmax` throw `shape_error` when empty.
template <shaped_operand Value>
scalar<detail::computed_type<typename Value::value_type>> min(const Value& value) {
    return detail::reduce_with<detail::reduction_kind::min>("min", value);
}

template <shaped_operand Value>
scalar<detail::computed_type<typename Value::value_type>> max(const Value& value) {
    return detail::reduce_with<detail::reduction_kind::max>("max", value);
}

/// The row-major position of the first NaN, else of the first least element.
template <shaped_operand Value>
scalar<std::int64_t> argmin(const Value& value) {
    return detail::reduce_with<detail::reduction_kind::argmin>("argmin", value);
}

template <shaped_operand Value>
scalar<std::int64_t> argmax(const Value& value) {
    return detail::reduce_with<detail::reduction_kind::argmax>("argmax", value);
}

template <shaped_operand Value>
scalar<detail::real_type_of<Value>> mean(const Value& value) {
    using type = detail::real_type_of<Value>;
    return cast<type>(sum(detail::summand_of_mean(value))) /
           static_cast<detail::scalar_type<type>>(value.size());
}

/// Divides by n. It takes one pass, and stays accurate when the mean is large.
template <shaped_operand Value>
detail::reduced_scalar<detail::reduction_kind::variance, detail::real_type_of<Value>> variance(
    const Value& value) {
    return detail::reduce_with<detail::reduction_kind::variance>(
        "variance", cast<detail::real_type_of<Value>>(value),
        detail::number::of(std::numeric_limits<double>::quiet_NaN()));
}

/// The Euclidean norm of all the elements. It overflows or underflows only if the result does.
template <shaped_operand Value>
scalar<detail::scalar_type<detail::real_type_of<Value>>> norm(const Value& value) {
    return detail::reduce_with<detail::reduction_kind::norm>(
        "norm", cast<detail::real_type_of<Value>>(value), detail::number::of(0));
}

/// The sum of the products of all the elements, with the first conjugated. Integers multiply in 64
/// bits.
template <device_operand A, device_operand B>
    requires shaped_operand<A> || shaped_operand<B>
auto dot(const A& a, const B& b) {
    static_assert(A::rank == B::rank || A::rank == 0 || B::rank == 0,
                  "dot sums the products of two arrays of one shape; it is no matrix product");
    if constexpr (A::rank == B::rank) detail::require_equal("dot", a.extents(), b.extents());
    return sum(detail::wide_product(a, b));
}

/// How many elements are not zero.
template <shaped_operand Value>
scalar<std::int64_t> count(const Value& value) {
    return sum(cast<bool>(value));
}

template <shaped_operand Value>
scalar<bool> any(const Value& value) {
    return detail::reduce_with<detail::reduction_kind::max>("any", cast<bool>(value),
                                                            detail::number::of(false));
}

template <shaped_operand Value>
scalar<bool> all(const Value& value) {
    return detail::reduce_with<detail::reduction_kind::min>("all", cast<bool>(value),
                                                            detail::number::of(true));
}

/// As NumPy's: `|a - b| <= absolute + relative * |b|`, or equal infinities.
template <operand A, operand B>
    requires operands<A, B>
auto isclose(const A& a, const B& b, double relative = 1e-5, double absolute = 1e-8) {
    using type = detail::real_type_of<decltype(a - b)>;
    const auto left = cast<type>(a);
    const auto right = cast<type>(b);
    return left == right ||
           (isfinite(right) && abs(left - right) <= absolute + relative * abs(right));
}

template <operand A, operand B>
    requires shaped_operand<A> || shaped_operand<B>
scalar<bool> allclose(const A& a, const B& b, double relative = 1e-5, double absolute = 1e-8) {
    return all(isclose(a, b, relative, absolute));
}

/// Reduces with an associative and commutative operator over expressions, such as `std::plus<>()`
/// or a generic lambda. `initial` counts once. It computes in the common type of the two.
template <shaped_operand Value, single_value Initial, class Operation>
auto reduce(const Value& value, const Initial& initial, const Operation& operation) {
    using type = detail::custom_type<Value, Initial>;
    const auto combine = detail::traced<type>(operation);
    const auto input = cast<type>(value);
    scalar<type> first;
    first = initial;
    if (input.size() == 0) return first;
    return scalar<type>(detail::reduce_all(
        "reduce", detail::terms_of(input).root(),
        {detail::reduction_kind::custom, &detail::terms_of(combine).root(), &first.node()->root()},
        std::nullopt));
}

}  // namespace sinter
