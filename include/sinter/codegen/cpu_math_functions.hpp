#pragma once

// The text of the functions of cpu_math.hpp. Beside the names that `fill` knows:
//   {a|b}           a for float and b for double
//   {p} {2^p}       the number of bits in a fraction, and the least value with no fraction
//   {rounder}       1.5 * 2^p: adding it rounds to an integer, which the sum's low bits then hold
//   {ln2} {ln2_2}   the first and second parts of a constant of cpu_math_tables.hpp
//   sinter_x_fit    the polynomial x of cpu_math_tables.hpp
//
// No product is added in the expression that forms it, so FP_CONTRACT changes nothing. Lanes are
// chosen with ?:, which unlike select reads the comparisons of scalars and of vectors alike.
// The errors given are the largest measured in either type.

#include <array>
#include <string_view>

namespace sinter::detail {

struct cpu_function {
    std::string_view name;
    std::string_view text;
};

inline constexpr auto cpu_math_helpers = std::to_array<cpu_function>({
    // Unlike clamp, it keeps NaN.
    {"limited", R"(
{T} sinter_limited_{T}({T} x, {T} low, {T} high) {
    x = x < low ? low : x;
    return x > high ? high : x;
})"},

    // The sign of x, flipped where the top bit of `bits` is set.
    {"flipped", R"(
{T} sinter_flipped_{T}({T} x, {U} bits) { return as_{T}(as_{U}(x) ^ (bits & as_{U}(-({T})0))); })"},

    // exp(x + low) = 2^n (1 + head + tail), where head = x - n ln 2 is exact and below 0.35.
    // Returns tail. The low bits of `count` hold n plus twice the exponent's bias.
    {"exp_parts", R"(
{T} sinter_exp_parts_{T}({T} x, {T} low, {T}* head, {U}* count) {
    const {S} rounder = {rounder} + {254|2046};
    const {T} sum = fma(x, {log2e}, rounder), n = sum - rounder;
    *count = as_{U}(sum);
    *head = fma(n, -{ln2}, x);
    low = fma(n, -{ln2_2}, low);
    const {T} r = *head + low;
    return fma(r * r, sinter_exp_fit_{T}(r), low);
})"},

    // factor exp(x + low), for a tiny `low`. 2^n is applied in two halves, so that overflow and
    // underflow come by themselves. But underflow is slow, so a certain 0 is made by the factor.
    {"exp_times", R"(
{T} sinter_exp_times_{T}({T} x, {T} low, {T} factor) {
    {T} head;
    {U} count;
    factor = x < {-104|-746} ? 0 : factor;
    x = sinter_limited_{T}(x, {-104|-746}, {90|711});
    const {T} tail = sinter_exp_parts_{T}(x, low, &head, &count);
    const {U} first = count >> 1 << {p}, second = (count << {p}) - first;
    return fma(factor, head + tail, factor) * as_{T}(first) * as_{T}(second);
})"},

    // expm1(x) / 4, which is finite wherever sinh is. Not for x near the subnormals.
    {"quarter_expm1", R"(
{T} sinter_quarter_expm1_{T}({T} x) {
    {T} head;
    {U} count;
    x = sinter_limited_{T}(x, -40, {89.5f|710.5});
    const {T} tail = sinter_exp_parts_{T}(x, 0, &head, &count);
    const {T} scale = as_{T}((count - {129|1025}) << {p});
    return fma(scale, tail, fma(scale, head, scale - 0.25f));
})"},

    // x = 2^n (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). Returns f, which is exact.
    {"log_parts", R"(
{T} sinter_log_parts_{T}({T} x, {T}* n) {
    const {M} is_tiny = x < {FLT_MIN|DBL_MIN};
    const {U} least = as_{U}(({T}){sqrt_half}), one = as_{U}(({T})1);
    const {U} bits = as_{U}(is_tiny ? x * {2^p} : x) + (one - least);
    const {T} offset = {2^p} + {127|1023};
    *n = as_{T}(bits >> {p} | as_{U}(({T}){2^p})) - (is_tiny ? offset + {p} : offset);
    return as_{T}((bits & ((({U})1 << {p}) - 1)) + least) - 1;
})"},

    // `ordinary` where x is positive and finite, and elsewhere the logarithm of x.
    {"log_cases", R"(
{T} sinter_log_cases_{T}({T} x, {T} ordinary) {
    const {T} result = x < INFINITY ? ordinary : x;
    return x <= 0 ? (x == 0 ? ({T})(-INFINITY) : ({T})NAN) : result;
})"},

    // log(x) + low, for a tiny `low`.
    {"log_plus", R"(
{T} sinter_log_plus_{T}({T} x, {T} low) {
    {T} n;
    const {T} f = sinter_log_parts_{T}(x, &n);
    const {T} tail = fma(f * f, sinter_log_fit_{T}(f), fma(n, {ln2_2}, low));
    return sinter_log_cases_{T}(x, fma(n, {ln2}, f + tail));
})"},

    // log(x) as the result plus `low`, with 12 more bits than the type has. log(1 + f) is
    // 2 atanh(s) for s = f / (2 + f), and the terms s and s^3 / 3 keep their rounding errors.
    {"long_log", R"(
{T} sinter_long_log_{T}({T} x, {T}* low) {
    {T} n;
    const {T} f = sinter_log_parts_{T}(x, &n), inverse = 1 / (2 + f);
    const {T} s = f * inverse, s_low = fma(-s, f, fma(s, -2, f)) * inverse;
    const {T} z = s * s, cube = z * s, cube_low = fma(fma(s, s, -z), s, fma(z, s, -cube));
    const {T} fit = sinter_atanh_fit_{T}(z);
    const {T} c = fma(z, fit, {third}), c_low = fma(z, fit, {third} - c) + {third_2};
    const {T} sum = fma(cube, c, s);
    {T} rest = fma(cube, c, s - sum) + fma(s_low, fma(z, z, z), s_low);
    rest = fma(cube, c_low, fma(cube_low, c, rest));
    const {T} twice = sum + sum, high = fma(n, {ln2}, twice);
    *low = fma(n, {ln2_2}, fma(rest, 2, fma(n, {ln2}, -high) + twice));
    return sinter_log_cases_{T}(x, high);
})"},

    // a = n pi/2 + r. Returns r, and n in the low bits of `quadrant`. Three parts of pi/2 are
    // enough below the limit of `is_far`.
    {"angle", R"(
{T} sinter_angle_{T}({T} a, {U}* quadrant) {
    const {T} sum = fma(a, {two_over_pi}, {rounder}), n = sum - {rounder};
    *quadrant = as_{U}(sum);
    return fma(n, -{half_pi_3}, fma(n, -{half_pi_2}, fma(n, -{half_pi}, a)));
})"},
    {"is_far", R"(
{M} sinter_is_far_{T}({T} x) { return fabs(x) > {0x1p20f|0x1p40}; })"},

    // The same for the angle pi a. Whole turns are removed exactly, so there is no limit.
    {"angle_pi", R"(
{T} sinter_angle_pi_{T}({T} a, {U}* quadrant) {
    const {S} even = 2 * {2^p};
    a -= a < even ? (a + even) - even : a;
    const {T} sum = fma(a, 2, {rounder}), r = fma(a, 2, {rounder} - sum);
    *quadrant = as_{U}(sum);
    return fma(r, {half_pi}, r * {half_pi_2});
})"},

    // sin(r + quadrant pi/2), for r within about pi/4.
    {"sine", R"(
{T} sinter_sine_{T}({T} r, {U} quadrant) {
    const {T} z = r * r;
    const {T} s = fma(z * r, sinter_sin_fit_{T}(z), r), c = fma(z, sinter_cos_fit_{T}(z), 1);
    return sinter_flipped_{T}((quadrant & 1) != 0 ? c : s, quadrant << {30|62});
})"},

    // erfc(a) = exp(-a^2) v P(v - 1/2) for a >= 0, with v = 2 / (2 + a). The rounding errors of
    // a^2 and of v, the second times the result's sensitivity to it, go into the exponent.
    {"erfc_positive", R"(
{T} sinter_erfc_positive_{T}({T} a) {
    const {T} h = a * 0.5f, v = 1 / (1 + h), square = a * a;
    const {T} v_error = fma(-v, h, 1 - v);
    const {T} low = fma(v_error, fma(v, {1.25f|1.25}, 1), fma(-a, a, square));
    return sinter_exp_times_{T}(-square, low, v * sinter_erfc_fit_{T}(v - 0.5f));
})"},
});

/// The lanes beyond `is_far` take the runtime's function {F}. They take its scalar form, because
/// the vector forms differ from width to width, and are much more code to build.
inline constexpr std::string_view cpu_far_angles = R"(
{T} sinter_far_{F}_{T}({T} x, {T} near) {
    union { {T} all; {S} lane[{W}]; } in = {x}, out = {near};
    #pragma unroll 1
    for (int k = 0; k != {W}; ++k)
        if (sinter_is_far_{S}(in.lane[k])) out.lane[k] = {F}(in.lane[k]);
    return out.all;
})";

/// Each replaces the OpenCL function of its name, for float and double. exp and exp2 are
/// absent because PoCL's are as fast.
inline constexpr auto cpu_floating_functions = std::to_array<cpu_function>({
    // 2^n (1 + head + tail) - 1, summed from the largest terms down. 1.3 ulp.
    {"expm1", R"(
{T} sinter_expm1_{T}({T} x) {
    return fabs(x) < 0x1p-60f ? x : 4 * sinter_quarter_expm1_{T}(x);
})"},
    // (e + e / (e + 1)) / 2 for e = expm1(|x|), which does not cancel. 2.1 ulp.
    {"sinh", R"(
{T} sinter_sinh_{T}({T} x) {
    const {T} q = sinter_quarter_expm1_{T}(fabs(x));
    return fabs(x) < 0x1p-60f ? x : copysign(fma(q / (q + 0.25f), {0.5f|0.5}, q + q), x);
})"},
    // h + 1 / (4 h) for h = exp(|x|) / 2, which overflows no sooner than the result. 1.3 ulp.
    {"cosh", R"(
{T} sinter_cosh_{T}({T} x) {
    const {T} h = sinter_exp_times_{T}(fabs(x), 0, 0.5f);
    return h + 0.25f / h;
})"},
    // e / (e + 2) for e = expm1(2 |x|). 2.3 ulp.
    {"tanh", R"(
{T} sinter_tanh_{T}({T} x) {
    const {T} a = fabs(x), q = sinter_quarter_expm1_{T}(a > 20 ? 40 : a + a);
    return a < 0x1p-60f ? x : copysign(q / (q + 0.5f), x);
})"},

    // One long polynomial, which leaves the divider to the rest of the kernel. 0.9 ulp.
    {"log", R"(
{T} sinter_log_{T}({T} x) { return sinter_log_plus_{T}(x, 0); })"},
    // log(1 + x), corrected for the rounding of the sum. 0.9 ulp.
    {"log1p", R"(
{T} sinter_log1p_{T}({T} x) {
    const {T} sum = 1 + x;
    return sum == 1 ? x : sinter_log_plus_{T}(sum, (x - (sum - 1)) / sum);
})"},
    // Exact for powers of two. 1 ulp.
    {"log2", R"(
{T} sinter_log2_{T}({T} x) {
    {T} n;
    const {T} f = sinter_log_parts_{T}(x, &n), tail = f * f * sinter_log_fit_{T}(f);
    return sinter_log_cases_{T}(x, n + fma(f, {log2e}, fma(tail, {log2e}, f * {log2e_2})));
})"},
    // exp(y log |x|) in extended precision, then C's rules for signs and for 1. 0.9 ulp.
    {"pow", R"(
{T} sinter_pow_{T}({T} x, {T} y) {
    {T} low;
    const {T} a = fabs(x), high = sinter_long_log_{T}(a, &low), product = y * high;
    low = fabs(product) < 1000 ? fma(y, low, fma(y, high, -product)) : 0;
    {T} result = sinter_exp_times_{T}(product, low, 1);
    result = (y == 0) | (x == 1) | ((a == 1) & (y == y)) ? 1 : result;
    const {T} halved = y * 0.5f;
    const {T} whole = sinter_rint_{T}(halved) == halved ? result : copysign(result, x);
    return sinter_rint_{T}(y) == y ? whole : (x < 0) & (a < INFINITY) ? NAN : result;
})"},

    // Both polynomials on the reduced angle, and a choice by its quadrant. 1.6 ulp.
    {"sin", R"(
{T} sinter_sin_{T}({T} x) {
    {U} quadrant;
    const {T} r = sinter_angle_{T}(fabs(x), &quadrant);
    const {T} near = sinter_flipped_{T}(sinter_sine_{T}(r, quadrant), as_{U}(x));
    return sinter_any_{M}(sinter_is_far_{T}(x)) ? sinter_far_sin_{T}(x, near) : near;
})"},
    // The sine, a quadrant later. 1.6 ulp.
    {"cos", R"(
{T} sinter_cos_{T}({T} x) {
    {U} quadrant;
    const {T} r = sinter_angle_{T}(fabs(x), &quadrant), near = sinter_sine_{T}(r, quadrant + 1);
    return sinter_any_{M}(sinter_is_far_{T}(x)) ? sinter_far_cos_{T}(x, near) : near;
})"},
    // sin / cos. 3.6 ulp.
    {"tan", R"(
{T} sinter_tan_{T}({T} x) {
    {U} quadrant;
    const {T} r = sinter_angle_{T}(fabs(x), &quadrant);
    const {T} ratio = sinter_sine_{T}(r, quadrant) / sinter_sine_{T}(r, quadrant + 1);
    const {T} near = sinter_flipped_{T}(ratio, as_{U}(x));
    return sinter_any_{M}(sinter_is_far_{T}(x)) ? sinter_far_tan_{T}(x, near) : near;
})"},
    // Adding 0 turns -0 into the +0 that OpenCL prescribes, here and in cospi. 1.6 ulp.
    {"sinpi", R"(
{T} sinter_sinpi_{T}({T} x) {
    {U} quadrant;
    const {T} r = sinter_angle_pi_{T}(fabs(x), &quadrant);
    return sinter_flipped_{T}(sinter_sine_{T}(r, quadrant) + 0, as_{U}(x));
})"},
    {"cospi", R"(
{T} sinter_cospi_{T}({T} x) {
    {U} quadrant;
    const {T} r = sinter_angle_pi_{T}(fabs(x), &quadrant);
    return sinter_sine_{T}(r, quadrant + 1) + 0;
})"},

    // An odd polynomial below 1, and 1 - erfc above. 1.1 ulp.
    {"erf", R"(
{T} sinter_erf_{T}({T} x) {
    const {T} a = fabs(x), small = fma(a, sinter_erf_fit_{T}(a * a), a);
    return copysign(a < 1 ? small : 1 - sinter_erfc_positive_{T}(a > 6 ? 6 : a), x);
})"},
    // Negative x by reflection. 3.2 ulp.
    {"erfc", R"(
{T} sinter_erfc_{T}({T} x) {
    const {T} tail = sinter_erfc_positive_{T}(fabs(sinter_limited_{T}(x, -6, {11|28})));
    return x < 0 ? 2 - tail : tail;
})"},

    // Adding 2^p rounds the fraction away. These are exact.
    {"rint", R"(
{T} sinter_rint_{T}({T} x) {
    const {T} shift = copysign(({T}){2^p}, x);
    return fabs(x) < {2^p} ? copysign((x + shift) - shift, x) : x;
})"},
    {"floor", R"(
{T} sinter_floor_{T}({T} x) {
    const {T} nearest = sinter_rint_{T}(x);
    return nearest > x ? nearest - 1 : nearest;
})"},
    {"ceil", R"(
{T} sinter_ceil_{T}({T} x) { return -sinter_floor_{T}(-x); })"},
    {"trunc", R"(
{T} sinter_trunc_{T}({T} x) { return copysign(sinter_floor_{T}(fabs(x)), x); })"},
    {"round", R"(
{T} sinter_round_{T}({T} x) {
    const {T} a = fabs(x), nearest = sinter_rint_{T}(a);
    return copysign(a - nearest == 0.5f ? nearest + 1 : nearest, x);
})"},
});

}  // namespace sinter::detail
