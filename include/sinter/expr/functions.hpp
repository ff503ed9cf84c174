#pragma once

#include <boost/preprocessor/cat.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_binary_params.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <cmath>

#include <sinter/expr/operators.hpp>
#include <sinter/expr/tie.hpp>

// The element-wise functions: one for each row of the table, and those made from them.

namespace sinter {

#define SINTER_FORWARD(z, k, unused) std::forward<BOOST_PP_CAT(T, k)>(BOOST_PP_CAT(a, k))

#define SINTER_TABLE_FUNCTION(name, arity, ...)                                          \
    template <BOOST_PP_ENUM_PARAMS(arity, class T)>                                      \
        requires operands<BOOST_PP_ENUM_PARAMS(arity, T)>                                \
    auto name(BOOST_PP_ENUM_BINARY_PARAMS(arity, T, &&a)) {                              \
        return detail::apply<detail::op::name>(BOOST_PP_ENUM(arity, SINTER_FORWARD, ~)); \
    }

SINTER_FUNCTIONS(SINTER_TABLE_FUNCTION)

#undef SINTER_TABLE_FUNCTION
#undef SINTER_FORWARD

// Without these, the standard library's would win for operands of one type.

template <device_operand T>
auto min(const T& a, const T& b) {
    return detail::apply<detail::op::min>(a, b);
}

template <device_operand T>
auto max(const T& a, const T& b) {
    return detail::apply<detail::op::max>(a, b);
}

template <device_operand T>
auto clamp(const T& value, const T& low, const T& high) {
    return detail::apply<detail::op::clamp>(value, low, high);
}

/// `FP_NAN`, `FP_INFINITE`, `FP_ZERO`, `FP_SUBNORMAL` or `FP_NORMAL`.
template <device_operand T>
auto fpclassify(const T& x) {
    return where(isnormal(x), FP_NORMAL,
                 where(isfinite(x), where(x == 0, FP_ZERO, FP_SUBNORMAL),
                       where(isnan(x), FP_NAN, FP_INFINITE)));
}

/// For `tie(sine, cosine)`.
template <device_operand T>
auto sincos(const T& x) {
    return pack(sin(x), cos(x));
}

/// For `tie(fraction, whole)`.
template <device_operand T>
auto modf(const T& x) {
    return pack(copysign(where(isinf(x), 0, x - trunc(x)), trunc(x)), trunc(x));
}

/// For `tie(fraction, exponent)`.
template <device_operand T>
auto frexp(const T& x) {
    const auto exponent = where(isfinite(x) && x != 0, ilogb(x) + 1, 0);
    return pack(ldexp(x, -exponent), exponent);
}

}  // namespace sinter
