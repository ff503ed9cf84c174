#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

namespace sinter {

/// What an array can hold: `bool`, the 8 to 64-bit integers, `float` and `double`.
template <class T>
concept element = std::is_arithmetic_v<T> && std::is_same_v<T, std::remove_cv_t<T>> &&
                  sizeof(T) <= 8 && !std::is_same_v<T, long double>;

namespace detail {

/// In the order of the usual arithmetic conversions: of two promoted types, the later one wins.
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
    float64
};

template <element_type Type>
using cpp_type = std::tuple_element_t<
    static_cast<std::size_t>(Type),
    std::tuple<bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
               std::uint32_t, std::int64_t, std::uint64_t, float, double>>;

constexpr element_type integer_type(std::size_t bytes, bool is_signed) {
    using enum element_type;
    switch (bytes) {
        case 1: return is_signed ? int8 : uint8;
        case 2: return is_signed ? int16 : uint16;
        case 4: return is_signed ? int32 : uint32;
        default: return is_signed ? int64 : uint64;
    }
}

template <element T>
inline constexpr element_type element_type_of =
    std::is_same_v<T, bool>     ? element_type::boolean
    : std::is_same_v<T, float>  ? element_type::float32
    : std::is_same_v<T, double> ? element_type::float64
                                : integer_type(sizeof(T), std::is_signed_v<T>);

constexpr std::size_t size_of(element_type type) {
    using enum element_type;
    if (type == float32) return 4;
    return type <= uint8 ? 1 : type <= uint16 ? 2 : type <= uint32 ? 4 : 8;
}

constexpr bool is_floating(element_type type) { return type >= element_type::float32; }

constexpr bool is_signed_integer(element_type type) {
    return type == integer_type(size_of(type), true);
}

constexpr bool is_unsigned_integer(element_type type) {
    return type == integer_type(size_of(type), false);
}

/// C++'s integral promotion.
constexpr element_type promoted(element_type type) {
    return type < element_type::int32 ? element_type::int32 : type;
}

/// The type of `condition ? a : b`.
constexpr element_type common_type(element_type a, element_type b) {
    return a == b ? a : promoted(a < b ? b : a);
}

}  // namespace detail
}  // namespace sinter
