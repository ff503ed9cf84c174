#pragma once

#include <cstdint>
#include <type_traits>

namespace sinter {
namespace detail {

/// Rounds to the nearest 16-bit float with that many fraction bits, ties to even.
std::uint16_t short_float_bits(double value, int fraction_bits);
float short_float_value(std::uint16_t bits, int fraction_bits);

}  // namespace detail

/// A 16-bit floating type for storage. It computes as `float`, on the host and on every device.
template <int FractionBits>
struct short_float {
    short_float() = default;

    template <class T>
        requires std::is_arithmetic_v<T>
    short_float(T value)  // NOLINT(*-explicit-*)
        : bits(detail::short_float_bits(static_cast<double>(value), FractionBits)) {}

    operator float() const {  // NOLINT(*-explicit-*)
        return detail::short_float_value(bits, FractionBits);
    }

    std::uint16_t bits;
};

/// IEEE 754's binary16.
using half = short_float<10>;
/// The upper half of a `float`.
using bfloat16 = short_float<7>;

}  // namespace sinter
