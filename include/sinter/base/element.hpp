#pragma once

// The C++ types that arrays hold.

#include <complex>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include <sinter/base/element_type.hpp>
#include <sinter/base/half.hpp>
#include <sinter/base/vec.hpp>

/// The parameter of what SINTER_STRUCT defines. It is global, so that the macro may stand either in
/// the struct's namespace or outside all.
template <class Struct>
struct sinter_struct {};

namespace sinter {

/// `bool`, the 8 to 64-bit integers, `float` and `double`.
template <class T>
concept plain_element = lane_element<T> || std::is_same_v<T, bool>;

/// A struct that SINTER_STRUCT has described.
template <class T>
concept struct_element = std::is_class_v<T> && requires { sinter_describe(sinter_struct<T>{}); };

namespace detail {

template <class T>
inline constexpr element_type built_in_record = element_type::structure;
template <>
inline constexpr element_type built_in_record<half> = element_type::float16;
template <>
inline constexpr element_type built_in_record<bfloat16> = element_type::bfloat16;
template <>
inline constexpr element_type built_in_record<std::complex<float>> = element_type::complex64;
template <>
inline constexpr element_type built_in_record<std::complex<double>> = element_type::complex128;

template <class T>
inline constexpr element_type element_type_of =
    !plain_element<T>           ? built_in_record<T>
    : std::is_same_v<T, bool>   ? element_type::boolean
    : std::is_same_v<T, float>  ? element_type::float32
    : std::is_same_v<T, double> ? element_type::float64
                                : integer_type(sizeof(T), std::is_signed_v<T>);

template <class T, std::size_t N>
inline constexpr element_type built_in_record<vec<T, N>> = vec_type(element_type_of<T>, N);

template <element_type Type, class Struct, bool IsVec = is_vec(Type)>
struct cpp_type_of
    : std::tuple_element<
          is_structure(Type) ? 0 : static_cast<std::size_t>(Type) + 1,
          std::tuple<Struct, bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t,
                     std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double, half,
                     bfloat16, std::complex<float>, std::complex<double>>> {};

template <element_type Type, class Struct>
struct cpp_type_of<Type, Struct, true>
    : std::type_identity<vec<typename cpp_type_of<scalar_of(Type), void>::type, lanes_of(Type)>> {};

/// `Struct` is the answer where the type says only that it is one.
template <element_type Type, class Struct = void>
using cpp_type = typename cpp_type_of<Type, Struct>::type;

/// One C++ type for each element type: `long long` and `long` are both `int64_t`.
template <class T>
using canonical = cpp_type<element_type_of<T>, T>;

/// The type of its lanes or of its real part, and `float` for the 16-bit floats.
template <class T>
using scalar_type = cpp_type<scalar_of(element_type_of<T>), T>;

/// Itself, except that the 16-bit floats compute as `float`.
template <class T>
using computed_type = std::conditional_t<is_short_float(element_type_of<T>), float, T>;

/// The type that is to `Scalar` what T is to its own.
template <class T, class Scalar>
using with_scalar_type = cpp_type<with_scalar(element_type_of<T>, element_type_of<Scalar>), T>;

template <class From, class To>
inline constexpr bool is_convertible_element =
    struct_element<From> || struct_element<To>
        ? std::is_same_v<From, To>
        : converts(element_type_of<From>, element_type_of<To>);

}  // namespace detail

/// What an array can hold: a plain number, `half`, `bfloat16`, `std::complex` of `float` or
/// `double`, a short vector, or a described struct.
template <class T>
concept element =
    plain_element<T> || !detail::is_structure(detail::built_in_record<T>) || struct_element<T>;

}  // namespace sinter
