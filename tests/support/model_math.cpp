#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <stdexcept>

#include "support/model.hpp"

// Functions that C lacks follow sections 6.12.2 and 7.5 of the OpenCL 1.2 specification.

namespace sinter_test::model {
namespace {

using real = long double;
constexpr real pi = std::numbers::pi_v<real>;
constexpr real nan = std::numeric_limits<real>::quiet_NaN();
constexpr real infinity = std::numeric_limits<real>::infinity();

/// Operations whose result depends on the type, or that would be rounded twice in `long double`.
template <class T>
std::optional<T> in_own_type(op code, T a, T b, T c) {
    switch (code) {
        case op::add: return a + b;
        case op::subtract: return a - b;
        case op::multiply: return a * b;
        case op::divide: return a / b;
        case op::sqrt: return std::sqrt(a);
        case op::fma: return std::fma(a, b, c);
        case op::fdim: return std::fdim(a, b);
        case op::nextafter: return std::nextafter(a, b);
        default: return {};
    }
}

real lesser(real a, real b) { return std::isunordered(a, b) ? nan : std::min(a, b); }
real greater(real a, real b) { return std::isunordered(a, b) ? nan : std::max(a, b); }

bool is_odd(real whole) { return std::fmod(whole, 2) != 0; }

/// The argument is reduced exactly before it meets the rounded pi.
real sin_pi(real x) {
    const real whole = std::rint(x);
    if (std::isfinite(x) && x == whole) return std::copysign(0.0L, x);
    return (is_odd(whole) ? -1 : 1) * std::sin(pi * (x - whole));
}

real cos_pi(real x) {
    const real whole = std::rint(x);
    const real rest = 0.5L - std::fabs(x - whole);
    return rest == 0 ? 0 : (is_odd(whole) ? -1 : 1) * std::sin(pi * rest);
}

/// The C library's `long double` version gets minus infinity to the power -2^63 wrong.
real power(real x, real y) {
    return std::isinf(x) ? std::pow(static_cast<double>(x), static_cast<double>(y))
                         : std::pow(x, y);
}

real powr(real x, real y) {
    if (x < 0 || std::isunordered(x, y)) return nan;
    if ((y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y))) return nan;
    return std::pow(std::fabs(x), y);
}

real rootn(real x, real n) {
    if (n == 0 || (x < 0 && !is_odd(n))) return nan;
    const real root = std::pow(std::fabs(x), 1 / n);
    return is_odd(n) ? std::copysign(root, x) : root;
}

real by_magnitude(real a, real b, bool larger) {
    if (std::fabs(a) > std::fabs(b)) return larger ? a : b;
    if (std::fabs(a) < std::fabs(b)) return larger ? b : a;
    return larger ? std::fmax(a, b) : std::fmin(a, b);
}

}  // namespace

long double math(op code, element_type type, long double a, long double b, long double c) {
    const auto own = [&]<class T>(T) -> std::optional<real> {
        return in_own_type(code, static_cast<T>(a), static_cast<T>(b), static_cast<T>(c));
    };
    if (const auto result = type == element_type::float32 ? own(0.0F) : own(0.0)) return *result;

    switch (code) {
        case op::negate: return -a;
        case op::min: return lesser(a, b);
        case op::max: return greater(a, b);
        case op::clamp: return lesser(greater(a, b), c);
        case op::abs:
        case op::fabs: return std::fabs(a);
        case op::acos: return std::acos(a);
        case op::acosh: return std::acosh(a);
        case op::acospi: return std::acos(a) / pi;
        case op::asin: return std::asin(a);
        case op::asinh: return std::asinh(a);
        case op::asinpi: return std::asin(a) / pi;
        case op::atan: return std::atan(a);
        case op::atan2: return std::atan2(a, b);
        case op::atan2pi: return std::atan2(a, b) / pi;
        case op::atanh: return std::atanh(a);
        case op::atanpi: return std::atan(a) / pi;
        case op::cbrt: return std::cbrt(a);
        case op::ceil: return std::ceil(a);
        case op::copysign: return std::copysign(a, b);
        case op::cos: return std::cos(a);
        case op::cosh: return std::cosh(a);
        case op::cospi: return cos_pi(a);
        case op::erf: return std::erf(a);
        case op::erfc: return std::erfc(a);
        case op::exp: return std::exp(a);
        case op::exp10: return std::pow(10.0L, a);
        case op::exp2: return std::exp2(a);
        case op::expm1: return std::expm1(a);
        case op::floor: return std::floor(a);
        case op::fmax: return std::fmax(a, b);
        case op::fmin: return std::fmin(a, b);
        case op::fmod: return std::fmod(a, b);
        case op::hypot: return std::hypot(a, b);
        case op::ilogb: return std::ilogb(a);
        case op::ldexp:
        case op::scalbn: return std::ldexp(a, static_cast<int>(b));
        case op::lgamma: return std::lgamma(a);
        case op::log: return std::log(a);
        case op::log10: return std::log10(a);
        case op::log1p: return std::log1p(a);
        case op::log2: return std::log2(a);
        case op::logb: return std::logb(a);
        case op::maxmag: return by_magnitude(a, b, true);
        case op::minmag: return by_magnitude(a, b, false);
        case op::pow:
        case op::pown: return power(a, b);
        case op::powr: return powr(a, b);
        case op::remainder: return std::remainder(a, b);
        case op::rint:
        case op::lrint:
        case op::llrint:
        case op::nearbyint: return std::rint(a);
        case op::rootn: return rootn(a, b);
        case op::round:
        case op::lround:
        case op::llround: return std::round(a);
        case op::rsqrt: return 1 / std::sqrt(a);
        case op::sign: return std::isnan(a) ? 0 : a == 0 ? a : std::copysign(1.0L, a);
        case op::sin: return std::sin(a);
        case op::sinh: return std::sinh(a);
        case op::sinpi: return sin_pi(a);
        case op::tan: return std::tan(a);
        case op::tanh: return std::tanh(a);
        case op::tanpi: return sin_pi(a) / cos_pi(a);
        case op::tgamma: return std::tgamma(a);
        case op::trunc: return std::trunc(a);
        default: throw std::logic_error("the model lacks the function " + name_of(code));
    }
}

double ulp_bound(op code) {
    using enum op;
    switch (code) {
        case cbrt:
        case log1p:
        case rsqrt: return 2;
        case exp:
        case exp2:
        case exp10:
        case expm1:
        case log:
        case log2:
        case log10: return 3;
        case acos:
        case acosh:
        case asin:
        case asinh:
        case cos:
        case cosh:
        case cospi:
        case hypot:
        case sin:
        case sinh:
        case sinpi: return 4;
        case acospi:
        case asinpi:
        case atan:
        case atanh:
        case atanpi:
        case tan:
        case tanh: return 5;
        case atan2:
        case atan2pi:
        case tanpi: return 6;
        case erf:
        case erfc:
        case pow:
        case pown:
        case powr:
        case rootn:
        case tgamma: return 16;
        case lgamma: return 16;  // OpenCL sets no bound. This one holds away from the zeros.
        default: return 0;
    }
}

long double ulp_error(number got, long double exact) {
    const real value = real_of(got);
    if (std::isnan(value) || std::isnan(exact))
        return std::isnan(value) && std::isnan(exact) ? 0 : infinity;
    if (std::isinf(exact)) return value == exact ? 0 : infinity;
    if (exact == 0) return value == 0 && std::signbit(value) == std::signbit(exact) ? 0 : infinity;

    const auto error = [&]<class T>(T) {
        using limits = std::numeric_limits<T>;
        // Everything past the largest number counts as the next power of two.
        const real top = std::ldexp(1.0L, limits::max_exponent);
        const int exponent =
            std::clamp(std::ilogb(exact), limits::min_exponent - 1, limits::max_exponent - 1);
        return std::ldexp(std::fabs(std::clamp(value, -top, top) - std::clamp(exact, -top, top)),
                          limits::digits - 1 - exponent);
    };
    return got.type == element_type::float32 ? error(0.0F) : error(0.0);
}

}  // namespace sinter_test::model
