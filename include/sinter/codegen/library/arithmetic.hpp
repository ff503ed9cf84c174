#pragma once

// OpenCL C for the operations whose meaning in Sinter is not that of a built-in function.

#include <array>

#include <sinter/codegen/library/function.hpp>

namespace sinter::detail::library {

inline bool is_signed_type(const policy& /*unused*/, lane_type type) {
    return is_signed_integer(type.element);
}

inline bool is_one_lane(const policy& /*unused*/, lane_type type) { return type.lanes == 1; }
inline bool by_halves(const policy& target, lane_type /*unused*/) { return target.is_gpu(); }

inline constexpr auto arithmetic_functions = std::to_array<function>({
    {"min", nullptr, R"(
{T} sinter_min_{T}({T} a, {T} b) { return select(a, b, convert_{M}((b < a) | (b != b))); })"},
    {"max", nullptr, R"(
{T} sinter_max_{T}({T} a, {T} b) { return select(a, b, convert_{M}((b > a) | (b != b))); })"},
    {"abs", nullptr, R"(
{T} sinter_abs_{T}({T} a) { return select(a, as_{T}(-as_{U}(a)), convert_{M}(a < ({T})(0))); })"},

    // Dividing by 0, or the lowest value by -1, is undefined: those lanes divide by 1.
    {"divisor", is_signed_type, R"(
{T} sinter_divisor_{T}({T} b) { return select(b, ({T})(1), convert_{M}((b == 0) | (b == -1))); })"},
    {"divisor", nullptr, R"(
{T} sinter_divisor_{T}({T} b) { return max(b, ({T})(1)); })"},
    {"quotient", is_signed_type, R"(
{T} sinter_quotient_{T}({T} a, {T} b) {
    return select(a / sinter_divisor_{T}(b), as_{T}(-as_{U}(a)), convert_{M}(b == -1));
})"},
    {"quotient", nullptr, R"(
{T} sinter_quotient_{T}({T} a, {T} b) { return a / sinter_divisor_{T}(b); })"},
    {"modulo", nullptr, R"(
{T} sinter_modulo_{T}({T} a, {T} b) { return a % sinter_divisor_{T}(b); })"},

    // Between `float` and the bits of a `half`, which every device can load and store.
    {"widen", is_one_lane, R"(
float sinter_widen_float(ushort bits) { return vload_half(0, (const half*)&bits); })"},
    {"widen", by_halves, R"(
{T} sinter_widen_{T}(ushort{W} bits) { return ({T})({each sinter_widen_float(bits.s#)}); })"},
    {"widen", nullptr, R"(
{T} sinter_widen_{T}(ushort{W} bits) { return vload_half{W}(0, (const half*)&bits); })"},
    {"narrow", is_one_lane, R"(
ushort sinter_narrow_ushort(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (half*)&bits);
    return bits;
})"},
    {"narrow", by_halves, R"(
{T} sinter_narrow_{T}(float{W} value) { return ({T})({each sinter_narrow_ushort(value.s#)}); })"},
    {"narrow", nullptr, R"(
{T} sinter_narrow_{T}(float{W} value) {
    {T} bits;
    vstore_half{W}_rte(value, 0, (half*)&bits);
    return bits;
})"},

    // Up to 16, repeated squaring stays within the 16 ulp that OpenCL allows pow.
    {"power", nullptr, R"(
{T} sinter_power_{T}({T} x, {S} exponent) {
    if (exponent == 2) return x * x;
    if (exponent == -1) return 1 / x;
    if (!(exponent >= 0 && exponent <= 16 && exponent == ({S})(int)exponent))
        return sinter_pow_{T}(x, ({T})(exponent));
    {T} result = 1;
    for (int bits = (int)exponent; bits != 0; bits >>= 1, x *= x)
        if (bits & 1) result *= x;
    return result;
})"},
});

}  // namespace sinter::detail::library
