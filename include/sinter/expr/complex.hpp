#pragma once

// The functions of <complex> that real numbers do not share. As there, each also takes real
// numbers.

#include <sinter/expr/functions.hpp>
#include <sinter/expr/members.hpp>

namespace sinter {

template <class T>
concept complex_operand = device_operand<T> && detail::is_complex(detail::type_of<T>);

template <class T>
concept real_operand = device_operand<T> && detail::is_real(detail::type_of<T>);

/// Of an array or a view, `real` and `imag` are views.
template <complex_operand Z>
auto real(Z&& z) {
    return detail::member_at<detail::scalar_type<detail::value_type_of<Z>>>(std::forward<Z>(z), 0);
}

template <complex_operand Z>
auto imag(Z&& z) {
    using part = detail::scalar_type<detail::value_type_of<Z>>;
    return detail::member_at<part>(std::forward<Z>(z), sizeof(part));
}

template <complex_operand Z>
auto conj(const Z& z) {
    return detail::apply<detail::op::conj>(z);
}

template <complex_operand Z>
auto proj(const Z& z) {
    return detail::apply<detail::op::proj>(z);
}

template <complex_operand Z>
auto arg(const Z& z) {
    return detail::apply<detail::op::arg>(z);
}

/// The square of the magnitude or of the length: `std::norm`, whose name here is a reduction's.
template <device_operand Z>
auto abs2(const Z& z) {
    if constexpr (real_operand<Z>)
        return z * z;
    else
        return detail::apply<detail::op::abs2>(z);
}

template <real_operand X>
auto real(const X& x) {
    return cast<detail::value_type_of<X>>(x);
}

template <real_operand X>
auto imag(const X& x) {
    return where(false, x, detail::value_type_of<X>{});
}

template <real_operand X>
auto conj(const X& x) {
    return real(x);
}

template <real_operand X>
auto arg(const X& x) {
    return atan2(0, x);
}

/// Integers give `std::complex<double>`.
template <class Re, class Im>
    requires operands<Re, Im>
auto make_complex(const Re& re, const Im& im) {
    return make<std::complex<detail::value_type_of<decltype(atan2(im, re))>>>(re, im);
}

template <class Size, class Angle>
    requires operands<Size, Angle>
auto polar(const Size& size, const Angle& angle) {
    using std::cos, std::sin;
    return make_complex(size * cos(angle), size * sin(angle));
}

// Without this, the standard library's would win for operands of one type.
template <device_operand T>
auto polar(const T& size, const T& angle) {
    return make_complex(size * cos(angle), size * sin(angle));
}

}  // namespace sinter
