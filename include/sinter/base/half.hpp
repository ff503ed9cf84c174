#pragma once

#include <bit>
#include <cstdint>
#include <limits>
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

    short_float& operator+=(float other) { return *this = *this + other; }
    short_float& operator-=(float other) { return *this = *this - other; }
    short_float& operator*=(float other) { return *this = *this * other; }
    short_float& operator/=(float other) { return *this = *this / other; }

    std::uint16_t bits;
};

/// IEEE 754's binary16.
using half = short_float<10>;
/// The upper half of a `float`.
using bfloat16 = short_float<7>;

}  // namespace sinter

template <int FractionBits>
class std::numeric_limits<sinter::short_float<FractionBits>> : public std::numeric_limits<float> {
    using type = sinter::short_float<FractionBits>;
    static constexpr int bias = (1 << (14 - FractionBits)) - 1;
    static constexpr int unit = 1 << FractionBits;
    static constexpr type with_bits(int bits) {
        return std::bit_cast<type>(static_cast<std::uint16_t>(bits));
    }

public:
    static constexpr bool is_iec559 = FractionBits == 10;
    static constexpr int digits = FractionBits + 1;
    static constexpr int digits10 = FractionBits * 301 / 1000;
    static constexpr int max_digits10 = digits * 301 / 1000 + 2;
    static constexpr int min_exponent = 2 - bias;
    static constexpr int min_exponent10 = (1 - bias) * 301 / 1000;
    static constexpr int max_exponent = bias + 1;
    static constexpr int max_exponent10 = max_exponent * 301 / 1000;

    static constexpr type denorm_min() noexcept { return with_bits(1); }
    static constexpr type min() noexcept { return with_bits(unit); }
    static constexpr type max() noexcept { return with_bits(0x7fff - unit); }
    static constexpr type lowest() noexcept { return with_bits(0xffff - unit); }
    static constexpr type epsilon() noexcept { return with_bits((bias - FractionBits) * unit); }
    static constexpr type round_error() noexcept { return with_bits((bias - 1) * unit); }
    static constexpr type infinity() noexcept { return with_bits(0x8000 - unit); }
    static constexpr type quiet_NaN() noexcept { return with_bits(0x7fff); }
    static constexpr type signaling_NaN() noexcept { return with_bits(0x8001 - unit); }
};
