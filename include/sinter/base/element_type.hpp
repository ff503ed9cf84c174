#pragma once

// Element types as values, and the rules that combine them.

#include <array>
#include <cstddef>
#include <cstdint>

namespace sinter::detail {

/// The plain types come first, in the order of the usual arithmetic conversions: of two promoted
/// types, the later one wins. The others are records, which kernels take apart into plain values.
enum class element_type : std::uint8_t {
    boolean,
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float32,
    float64,
    float16,
    bfloat16,
    complex64,
    complex128,
    first_vec,  ///< Five lane counts for each type from `int8` to `float64`.
    structure =
        first_vec + 50,  ///< Any struct, at compile time. At run time each has a later value.
};

inline constexpr std::array<std::size_t, 5> vec_lane_counts{2, 3, 4, 8, 16};

constexpr bool is_plain(element_type type) { return type <= element_type::float64; }
constexpr bool is_structure(element_type type) { return type >= element_type::structure; }
constexpr bool is_vec(element_type type) {
    return type >= element_type::first_vec && !is_structure(type);
}
constexpr bool is_complex(element_type type) {
    return type == element_type::complex64 || type == element_type::complex128;
}
constexpr bool is_short_float(element_type type) {
    return type == element_type::float16 || type == element_type::bfloat16;
}
constexpr bool is_floating(element_type type) {
    return type == element_type::float32 || type == element_type::float64;
}
/// Whether it computes as one plain number.
constexpr bool is_real(element_type type) { return type <= element_type::bfloat16; }

constexpr element_type vec_type(element_type lane, std::size_t lanes) {
    std::size_t index = vec_lane_counts.size() * (static_cast<std::size_t>(lane) - 1);
    for (const std::size_t count : vec_lane_counts) index += count < lanes ? 1 : 0;
    return static_cast<element_type>(static_cast<std::size_t>(element_type::first_vec) + index);
}

constexpr std::size_t vec_index(element_type type) {
    return static_cast<std::size_t>(type) - static_cast<std::size_t>(element_type::first_vec);
}

/// How many numbers it computes with: 2 if it is complex. A struct counts as one.
constexpr std::size_t lanes_of(element_type type) {
    if (is_vec(type)) return vec_lane_counts[vec_index(type) % vec_lane_counts.size()];
    return is_complex(type) ? 2 : 1;
}

/// The plain type that it computes in. A struct has none, and stays as it is.
constexpr element_type scalar_of(element_type type) {
    using enum element_type;
    if (is_plain(type) || is_structure(type)) return type;
    if (is_vec(type))
        return static_cast<element_type>(1 + vec_index(type) / vec_lane_counts.size());
    return type == complex128 ? float64 : float32;
}

/// The type that is to `scalar` what `form` is to its own.
constexpr element_type with_scalar(element_type form, element_type scalar) {
    using enum element_type;
    if (is_vec(form)) return vec_type(scalar, lanes_of(form));
    if (is_complex(form)) return scalar == float64 ? complex128 : complex64;
    return is_structure(form) ? form : scalar;
}

constexpr element_type integer_type(std::size_t bytes, bool is_signed) {
    using enum element_type;
    switch (bytes) {
        case 1: return is_signed ? int8 : uint8;
        case 2: return is_signed ? int16 : uint16;
        case 4: return is_signed ? int32 : uint32;
        default: return is_signed ? int64 : uint64;
    }
}

std::size_t size_of_record(element_type type);

constexpr std::size_t size_of(element_type type) {
    using enum element_type;
    if (!is_plain(type)) return size_of_record(type);
    if (type == float32) return 4;
    return type <= uint8 ? 1 : type <= uint16 ? 2 : type <= uint32 ? 4 : 8;
}

constexpr bool is_signed_integer(element_type type) {
    return is_plain(type) && type == integer_type(size_of(type), true);
}

constexpr bool is_unsigned_integer(element_type type) {
    return is_plain(type) && type == integer_type(size_of(type), false);
}

/// C++'s integral promotion, lane by lane.
constexpr element_type promoted(element_type type) {
    const element_type scalar = scalar_of(type);
    return with_scalar(type, scalar < element_type::int32 ? element_type::int32 : scalar);
}

/// The type of `condition ? a : b`.
constexpr element_type common_type(element_type a, element_type b) {
    if (a == b) return a;
    const element_type wider = scalar_of(a) < scalar_of(b) ? scalar_of(b) : scalar_of(a);
    return with_scalar(is_real(a) ? b : a, promoted(wider));
}

/// Whether the two differ at most in the type that they compute in.
constexpr bool have_one_form(element_type a, element_type b) {
    return with_scalar(a, element_type::float32) == with_scalar(b, element_type::float32);
}

/// A real number fills every lane of a short vector. Nothing converts that would lose a part.
constexpr bool converts(element_type from, element_type to) {
    if (is_complex(from) && to == element_type::boolean) return true;
    return have_one_form(from, to) || (is_real(from) && !is_structure(to));
}

}  // namespace sinter::detail
