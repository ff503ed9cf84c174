#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

#include <sinter/base/element.hpp>

namespace sinter::detail {

/// A host value of any plain type. Its bytes lie at the start of `bits`; the rest are zero.
struct number {
    element_type type{};
    std::uint64_t bits{};

    template <plain_element T>
    static number of(T value) {
        number result{element_type_of<T>, 0};
        std::memcpy(&result.bits, &value, sizeof value);
        return result;
    }

    /// T must be this number's type.
    template <plain_element T>
    T as() const {
        T value;
        std::memcpy(&value, &bits, sizeof value);
        return value;
    }
};

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <class Visitor>
decltype(auto) visit_type(element_type type, Visitor&& visitor) {
    using enum element_type;
    switch (type) {
        case boolean: return visitor(bool{});
        case int8: return visitor(std::int8_t{});
        case uint8: return visitor(std::uint8_t{});
        case int16: return visitor(std::int16_t{});
        case uint16: return visitor(std::uint16_t{});
        case int32: return visitor(std::int32_t{});
        case uint32: return visitor(std::uint32_t{});
        case int64: return visitor(std::int64_t{});
        case uint64: return visitor(std::uint64_t{});
        case float32: return visitor(float{});
        default: return visitor(double{});
    }
}

/// `static_cast`, except that floating to integer saturates and takes NaN to 0, as in kernels.
template <class To, class From>
To saturating_cast(From value) {
    if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To> &&
                  !std::is_same_v<To, bool>) {
        using limits = std::numeric_limits<To>;
        if (value != value) return 0;
        if (value <= static_cast<From>(limits::min())) return limits::min();
        if (value >= static_cast<From>(limits::max())) return limits::max();
    }
    return static_cast<To>(value);
}

number convert(number value, element_type type);

/// Converts between integer types, and throws `range_error` if that would change the value.
number convert_exactly(number value, element_type type);

/// The C++ spelling, for messages.
std::string to_string(element_type type);
std::string to_string(number value);

}  // namespace sinter::detail
