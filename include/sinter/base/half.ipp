#include <sinter/base/half.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace sinter::detail {
namespace {

constexpr int short_float_sign = 0x8000;

int exponent_bias(int fraction_bits) { return (1 << (14 - fraction_bits)) - 1; }
int infinity_bits(int fraction_bits) { return short_float_sign - (1 << fraction_bits); }

int magnitude_bits(double magnitude, int fraction_bits) {
    const int bias = exponent_bias(fraction_bits);
    if (std::isnan(magnitude)) return short_float_sign - 1;
    if (magnitude == 0) return 0;
    const int exponent = std::max(std::ilogb(magnitude), 1 - bias);
    if (exponent > bias) return infinity_bits(fraction_bits);
    // The leading one, and a carry from rounding, add to the exponent.
    const double significand = std::nearbyint(std::ldexp(magnitude, fraction_bits - exponent));
    return ((exponent + bias - 1) << fraction_bits) + static_cast<int>(significand);
}

float magnitude_value(int bits, int fraction_bits) {
    using limits = std::numeric_limits<float>;
    if (bits >= infinity_bits(fraction_bits))
        return bits == infinity_bits(fraction_bits) ? limits::infinity() : limits::quiet_NaN();
    const int exponent = std::max(bits >> fraction_bits, 1);
    return std::ldexp(static_cast<float>(bits - ((exponent - 1) << fraction_bits)),
                      exponent - exponent_bias(fraction_bits) - fraction_bits);
}

}  // namespace

std::uint16_t short_float_bits(double value, int fraction_bits) {
    return static_cast<std::uint16_t>((std::signbit(value) ? short_float_sign : 0) |
                                      magnitude_bits(std::fabs(value), fraction_bits));
}

float short_float_value(std::uint16_t bits, int fraction_bits) {
    const float magnitude = magnitude_value(bits % short_float_sign, fraction_bits);
    return bits >= short_float_sign ? -magnitude : magnitude;
}

}  // namespace sinter::detail
