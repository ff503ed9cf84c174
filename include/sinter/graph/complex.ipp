#include <sinter/graph/complex.hpp>

#include <limits>
#include <numbers>

#include <sinter/base/error.hpp>
#include <sinter/graph/records.hpp>

namespace sinter::detail {
namespace {

struct complex_symbol {
    symbol re;
    symbol im;

    symbol real(double value) const { return re.like(value); }
    symbol infinity() const { return real(std::numeric_limits<double>::infinity()); }
    symbol is_zero() const { return re.equals(real(0)) && im.equals(real(0)); }
    symbol is_infinite() const { return re.apply(op::isinf) || im.apply(op::isinf); }
    symbol is_finite() const { return re.apply(op::isfinite) && im.apply(op::isfinite); }
    symbol abs2() const { return re * re + im * im; }
    symbol arg() const { return im.apply(op::atan2, re); }
    power_of_two scale() const { return scale_for_squares({re, im}); }

    complex_symbol conj() const { return {re, -im}; }
    complex_symbol times_i() const { return {-im, re}; }
    complex_symbol over_i() const { return {im, -re}; }
    /// `other` where the condition holds.
    complex_symbol unless(symbol condition, complex_symbol other) const {
        return {condition.select(other.re, re), condition.select(other.im, im)};
    }

    complex_symbol operator*(symbol by) const { return {re * by, im * by}; }
    complex_symbol operator/(symbol by) const { return {re / by, im / by}; }
    complex_symbol operator*(complex_symbol by) const {
        return {re * by.re - im * by.im, re * by.im + im * by.re};
    }
};

complex_symbol as_complex(symbol value) {
    const symbols parts = components_of(value);
    return {parts[0], parts.size() == 2 ? parts[1] : value.like(0)};
}

/// The textbook's formula, between scalings that are exact.
complex_symbol complex_quotient(complex_symbol a, complex_symbol b) {
    const power_of_two above = a.scale();
    const power_of_two below = b.scale();
    const complex_symbol divisor = b * below.factor;
    const symbol cancel = above.factor.equals(below.factor);
    const complex_symbol quotient = a * above.factor * divisor.conj() / divisor.abs2() *
                                    cancel.select(a.real(1), below.factor) *
                                    cancel.select(a.real(1), above.inverse);
    return quotient.unless(b.is_zero(), a * a.infinity().apply(op::copysign, b.re))
        .unless(b.is_infinite() && a.is_finite(), {a.real(0), a.real(0)});
}

complex_symbol complex_exp(complex_symbol z) {
    // In two factors where one alone could overflow, though its product with a sine does not.
    const symbol is_large = z.re > z.real(80);
    const symbol size = is_large.select(z.re * z.real(0.5), z.re).apply(op::exp);
    const symbol rest = is_large.select(size, z.real(1));
    const complex_symbol result{
        size * z.im.apply(op::cos) * rest,
        z.im.equals(z.real(0)).select(z.im, size * z.im.apply(op::sin) * rest)};
    return result.unless(z.re.equals(-z.infinity()) && !z.im.apply(op::isfinite), {size, size});
}

complex_symbol complex_log(complex_symbol z) {
    const symbol larger = z.re.apply(op::fabs).apply(op::max, z.im.apply(op::fabs));
    const symbol smaller = z.re.apply(op::fabs).apply(op::min, z.im.apply(op::fabs));
    const symbol near_one =
        ((larger - z.real(1)) * (larger + z.real(1)) + smaller * smaller).apply(op::log1p);
    const power_of_two scale = z.scale();
    const symbol elsewhere =
        (z * scale.factor).abs2().apply(op::log) + scale.of(-2 * std::numbers::ln2);
    const symbol size = (larger > z.real(0.5) && larger < z.real(2)).select(near_one, elsewhere);
    return {z.is_infinite().select(z.infinity(), size * z.real(0.5)), z.arg()};
}

complex_symbol complex_sqrt(complex_symbol z) {
    const power_of_two scale = z.scale();
    const complex_symbol scaled = z * scale.factor;
    const symbol larger =
        ((scaled.re.apply(op::fabs) + scaled.abs2().apply(op::sqrt)) * z.real(0.5))
            .apply(op::sqrt) *
        scale.inverse_root;
    const symbol smaller = z.im / (larger + larger);
    return complex_symbol{larger, smaller}
        .unless(z.re < z.real(0), {smaller.apply(op::fabs), larger.apply(op::copysign, z.im)})
        .unless(z.is_zero(), {z.real(0), z.im})
        .unless(z.im.apply(op::isinf), {z.infinity(), z.im});
}

complex_symbol complex_pow(complex_symbol z, complex_symbol exponent) {
    const auto is = [&](double value) {
        return exponent.re.equals(z.real(value)) && exponent.im.equals(z.real(0));
    };
    return complex_exp(exponent * complex_log(z))
        .unless(z.is_zero() && exponent.re > z.real(0), {z.real(0), z.real(0)})
        .unless(is(0), {z.real(1), z.real(0)})
        .unless(is(1), z)
        .unless(is(2), z * z);
}

/// `of_cosine(re) * cos(im) + i of_sine(re) * sin(im)`, where each is `sinh` or `cosh`.
complex_symbol complex_hyperbolic(op of_cosine, op of_sine, complex_symbol z) {
    // In two factors, as for `exp`: far from 0, both functions double the square of their half.
    const symbol is_large = z.re.apply(op::fabs) > z.real(80);
    const symbol x = is_large.select(z.re * z.real(0.5), z.re);
    const symbol rest = is_large.select(z.real(2) * x.apply(op::cosh), z.real(1));
    const symbol zero = z.im * z.real(1).apply(op::copysign, x.apply(of_sine));
    return {x.apply(of_cosine) * z.im.apply(op::cos) * rest,
            z.im.equals(z.real(0)).select(zero, x.apply(of_sine) * z.im.apply(op::sin) * rest)};
}

complex_symbol complex_sinh(complex_symbol z) { return complex_hyperbolic(op::sinh, op::cosh, z); }
complex_symbol complex_cosh(complex_symbol z) { return complex_hyperbolic(op::cosh, op::sinh, z); }

// From here on, after Kahan, "Branch cuts for complex elementary functions", 1987.

complex_symbol complex_tanh(complex_symbol z) {
    const symbol one = z.real(1);
    const symbol tangent = z.im.apply(op::tan);
    const symbol secant2 = one + tangent * tangent;
    const symbol sinh = z.re.apply(op::sinh);
    const symbol distance = z.re.apply(op::fabs);
    const complex_symbol near{secant2 * (one + sinh * sinh).apply(op::sqrt) * sinh, tangent};
    const complex_symbol far{
        one.apply(op::copysign, z.re),
        distance.apply(op::isinf).select(
            z.real(0).apply(op::copysign, tangent),
            z.real(4) * tangent / secant2 * (z.real(-2) * distance).apply(op::exp))};
    return (near / (one + secant2 * sinh * sinh)).unless(distance > z.real(20), far);
}

complex_symbol root_of_one_plus(complex_symbol z) { return complex_sqrt({z.real(1) + z.re, z.im}); }
complex_symbol root_of_one_minus(complex_symbol z) { return root_of_one_plus({-z.re, -z.im}); }

/// Where the ones in `1 + z` and `1 - z` no longer count, and their roots' products may overflow.
symbol is_far(complex_symbol z) { return z.abs2() > z.real(1e20); }

/// The imaginary part of `asin`.
symbol arc_size(complex_symbol z) {
    const symbol near = (root_of_one_minus(z).conj() * root_of_one_plus(z)).im.apply(op::asinh);
    const symbol far = complex_log(z).re + z.real(std::numbers::ln2);
    return is_far(z).select(far, near).apply(op::copysign, z.im);
}

complex_symbol complex_asin(complex_symbol z) {
    const symbol cosine = (root_of_one_minus(z) * root_of_one_plus(z)).re;
    return {z.re.apply(op::atan2, is_far(z).select(z.im.apply(op::fabs), cosine)), arc_size(z)};
}

complex_symbol complex_acos(complex_symbol z) {
    const complex_symbol half_way{root_of_one_plus(z).re, root_of_one_minus(z).re};
    const symbol angle = half_way.unless(is_far(z), {z.re, z.im.apply(op::fabs)}).arg();
    return {is_far(z).select(angle, angle + angle), -arc_size(z)};
}

complex_symbol complex_acosh(complex_symbol z) {
    const complex_symbol angle = complex_acos(z);
    return {angle.im.apply(op::fabs), angle.re.apply(op::copysign, z.im)};
}

complex_symbol complex_atanh(complex_symbol z) {
    const symbol one = z.real(1);
    const symbol x = z.re.apply(op::fabs);
    const symbol to_pole = magnitude({one - x, z.im});
    const symbol size =
        (to_pole < z.real(1e-10))
            .select(z.real(0.5) * (z.real(std::numbers::ln2) + z.real(0.5) * (x - one) -
                                   to_pole.apply(op::log)),
                    z.real(0.25) * (x / to_pole / to_pole * z.real(4)).apply(op::log1p));
    const symbol angle = z.im.apply(op::atan2, z.real(0.5) * ((one - x) * (one + x) - z.im * z.im));
    return {to_pole.apply(op::isinf).select(z.real(0), size).apply(op::copysign, z.re),
            z.is_infinite().select(z.real(std::numbers::pi).apply(op::copysign, z.im), angle) *
                z.real(0.5)};
}

complex_symbol complex_function(op code, complex_symbol z) {
    switch (code) {
        case op::negate: return {-z.re, -z.im};
        case op::conj: return z.conj();
        case op::proj:
            return z.unless(z.is_infinite(), {z.infinity(), z.real(0).apply(op::copysign, z.im)});
        case op::exp: return complex_exp(z);
        case op::log: return complex_log(z);
        case op::log10: return complex_log(z) * z.real(std::numbers::log10e);
        case op::sqrt: return complex_sqrt(z);
        case op::sinh: return complex_sinh(z);
        case op::cosh: return complex_cosh(z);
        case op::tanh: return complex_tanh(z);
        case op::sin: return complex_sinh(z.times_i()).over_i();
        case op::cos: return complex_cosh(z.times_i());
        case op::tan: return complex_tanh(z.times_i()).over_i();
        case op::asin: return complex_asin(z);
        case op::acos: return complex_acos(z);
        case op::atan: return complex_atanh(z.times_i()).over_i();
        case op::asinh: return complex_asin(z.times_i()).over_i();
        case op::acosh: return complex_acosh(z);
        case op::atanh: return complex_atanh(z);
        default: throw error("internal error: no complex " + std::string(info_of(code).name));
    }
}

/// As in <complex>, a real operand has no imaginary part to spoil an infinity or a signed zero.
complex_symbol complex_arithmetic(op code, symbol a, symbol b) {
    const complex_symbol x = as_complex(a);
    const complex_symbol y = as_complex(b);
    switch (code) {
        case op::multiply: return is_plain(a.type()) ? y * a : is_plain(b.type()) ? x * b : x * y;
        case op::divide: return is_plain(b.type()) ? x / b : complex_quotient(x, y);
        case op::pow: return complex_pow(x, y);
        default: break;
    }
    if (is_plain(a.type())) return {a.apply(code, y.re), code == op::add ? y.im : -y.im};
    return {x.re.apply(code, y.re), is_plain(b.type()) ? x.im : x.im.apply(code, y.im)};
}

}  // namespace

symbol on_complex(op code, symbol a, symbol b) {
    const complex_symbol z = as_complex(a);
    switch (code) {
        case op::abs: return magnitude({z.re, z.im});
        case op::abs2: return z.abs2();
        case op::arg: return z.arg();
        case op::isnan: return z.re.apply(op::isnan) || z.im.apply(op::isnan);
        case op::isinf: return z.is_infinite();
        case op::isfinite: return z.is_finite();
        default: break;
    }
    const complex_symbol result =
        info_of(code).arity == 1 ? complex_function(code, z) : complex_arithmetic(code, a, b);
    return bundled(with_scalar(element_type::complex64, z.re.type()), {result.re, result.im});
}

}  // namespace sinter::detail
