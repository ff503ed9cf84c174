#pragma once

// The element-wise operations. The op codes, the C++ operators and functions, their type rules and
// the OpenCL C all come from these rows.
//
// A row is: name, arity, type rule, spelling for floating operands, spelling for integer operands.
// In a spelling {0} to {2} are the operands, {T} is their type, {U} its unsigned twin and {M} the
// type of their comparison. `sinter_x` is the function x of codegen/library/. An empty spelling
// is the OpenCL function of the row's name.
//
// Signed arithmetic is spelt as unsigned, because the OpenCL compilers assume it never overflows.

// clang-format off

/// These rows end with the C++ operator.
#define SINTER_OPERATORS(ROW) \
    ROW(negate,        1, arithmetic, "-{0}",       "as_{T}(-as_{U}({0}))",              -) \
    ROW(add,           2, arithmetic, "{0} + {1}",  "as_{T}(as_{U}({0}) + as_{U}({1}))", +) \
    ROW(subtract,      2, arithmetic, "{0} - {1}",  "as_{T}(as_{U}({0}) - as_{U}({1}))", -) \
    ROW(multiply,      2, arithmetic, "{0} * {1}",  "as_{T}(as_{U}({0}) * as_{U}({1}))", *) \
    ROW(divide,        2, arithmetic, "{0} / {1}",  "sinter_quotient_{T}({0}, {1})",     /) \
    ROW(modulo,        2, integer,    "",           "sinter_modulo_{T}({0}, {1})",       %) \
    ROW(bit_not,       1, integer,    "",           "~{0}",                              ~) \
    ROW(bit_and,       2, integer,    "",           "{0} & {1}",                         &) \
    ROW(bit_or,        2, integer,    "",           "{0} | {1}",                         |) \
    ROW(bit_xor,       2, integer,    "",           "{0} ^ {1}",                         ^) \
    ROW(shift_left,    2, shift,      "",           "as_{T}(as_{U}({0}) << {1})",        <<) \
    ROW(shift_right,   2, shift,      "",           "{0} >> {1}",                        >>) \
    ROW(equal,         2, comparison, "{0} == {1}", "{0} == {1}",                        ==) \
    ROW(not_equal,     2, comparison, "{0} != {1}", "{0} != {1}",                        !=) \
    ROW(less,          2, comparison, "{0} < {1}",  "{0} < {1}",                         <) \
    ROW(less_equal,    2, comparison, "{0} <= {1}", "{0} <= {1}",                        <=) \
    ROW(greater,       2, comparison, "{0} > {1}",  "{0} > {1}",                         >) \
    ROW(greater_equal, 2, comparison, "{0} >= {1}", "{0} >= {1}",                        >=) \
    ROW(logical_not,   1, logical,    "",           "~{0}",                              !) \
    ROW(logical_and,   2, logical,    "",           "{0} & {1}",                         &&) \
    ROW(logical_or,    2, logical,    "",           "{0} | {1}",                         ||)

#define SINTER_FUNCTIONS(ROW) \
    ROW(where,     3, selection,  "select({2}, {1}, convert_{M}({0}))", "select({2}, {1}, convert_{M}({0}))") \
    ROW(min,       2, ordering,   "sinter_min_{T}({0}, {1})", "") \
    ROW(max,       2, ordering,   "sinter_max_{T}({0}, {1})", "") \
    ROW(clamp,     3, ordering,   "sinter_min_{T}(sinter_max_{T}({0}, {1}), {2})", "min(max({0}, {1}), {2})") \
    ROW(abs,       1, arithmetic, "fabs({0})", "sinter_abs_{T}({0})") \
    ROW(acos,      1, floating, "", "") \
    ROW(acosh,     1, floating, "", "") \
    ROW(acospi,    1, floating, "", "") \
    ROW(asin,      1, floating, "", "") \
    ROW(asinh,     1, floating, "", "") \
    ROW(asinpi,    1, floating, "", "") \
    ROW(atan,      1, floating, "", "") \
    ROW(atan2,     2, floating, "", "") \
    ROW(atan2pi,   2, floating, "", "") \
    ROW(atanh,     1, floating, "", "") \
    ROW(atanpi,    1, floating, "", "") \
    ROW(cbrt,      1, floating, "", "") \
    ROW(ceil,      1, floating, "", "") \
    ROW(copysign,  2, floating, "", "") \
    ROW(cos,       1, floating, "", "") \
    ROW(cosh,      1, floating, "", "") \
    ROW(cospi,     1, floating, "", "") \
    ROW(erf,       1, floating, "", "") \
    ROW(erfc,      1, floating, "", "") \
    ROW(exp,       1, floating, "", "") \
    ROW(exp10,     1, floating, "", "") \
    ROW(exp2,      1, floating, "", "") \
    ROW(expm1,     1, floating, "", "") \
    ROW(fabs,      1, floating, "", "") \
    ROW(fdim,      2, floating, "", "") \
    ROW(floor,     1, floating, "", "") \
    ROW(fma,       3, floating, "", "") \
    ROW(fmax,      2, floating, "", "") \
    ROW(fmin,      2, floating, "", "") \
    ROW(fmod,      2, floating, "", "") \
    ROW(hypot,     2, floating, "", "") \
    ROW(lgamma,    1, floating, "", "") \
    ROW(log,       1, floating, "", "") \
    ROW(log10,     1, floating, "", "") \
    ROW(log1p,     1, floating, "", "") \
    ROW(log2,      1, floating, "", "") \
    ROW(logb,      1, floating, "", "") \
    ROW(maxmag,    2, floating, "", "") \
    ROW(minmag,    2, floating, "", "") \
    ROW(nearbyint, 1, floating, "rint({0})", "") \
    ROW(nextafter, 2, floating, "", "") \
    ROW(pow,       2, floating, "", "") \
    ROW(powr,      2, floating, "", "") \
    ROW(remainder, 2, floating, "", "") \
    ROW(rint,      1, floating, "", "") \
    ROW(round,     1, floating, "", "") \
    ROW(rsqrt,     1, floating, "", "") \
    ROW(sign,      1, floating, "", "") \
    ROW(sin,       1, floating, "", "") \
    ROW(sinh,      1, floating, "", "") \
    ROW(sinpi,     1, floating, "", "") \
    ROW(sqrt,      1, floating, "", "") \
    ROW(tan,       1, floating, "", "") \
    ROW(tanh,      1, floating, "", "") \
    ROW(tanpi,     1, floating, "", "") \
    ROW(tgamma,    1, floating, "", "") \
    ROW(trunc,     1, floating, "", "") \
    ROW(ldexp,     2, scaling,  "", "") \
    ROW(scalbn,    2, scaling,  "ldexp({0}, {1})", "") \
    ROW(pown,      2, scaling,  "", "") \
    ROW(rootn,     2, scaling,  "", "") \
    ROW(ilogb,     1, exponent, "", "") \
    ROW(lrint,     1, rounding, "rint({0})", "") \
    ROW(llrint,    1, rounding, "rint({0})", "") \
    ROW(lround,    1, rounding, "round({0})", "") \
    ROW(llround,   1, rounding, "round({0})", "") \
    ROW(isfinite,       1, classification, "fabs({0}) < ({T})(INFINITY)", "") \
    ROW(isinf,          1, classification, "fabs({0}) == ({T})(INFINITY)", "") \
    ROW(isnan,          1, classification, "{0} != {0}", "") \
    ROW(isnormal,       1, classification, "", "") \
    ROW(signbit,        1, classification, "as_{M}({0}) < 0", "") \
    ROW(isgreater,      2, classification, "{0} > {1}", "") \
    ROW(isgreaterequal, 2, classification, "{0} >= {1}", "") \
    ROW(isless,         2, classification, "{0} < {1}", "") \
    ROW(islessequal,    2, classification, "{0} <= {1}", "") \
    ROW(islessgreater,  2, classification, "({0} < {1}) | ({0} > {1})", "") \
    ROW(isunordered,    2, classification, "({0} != {0}) | ({1} != {1})", "") \
    ROW(abs_diff,    2, distance, "", "") \
    ROW(add_sat,     2, bits,     "", "") \
    ROW(sub_sat,     2, bits,     "", "") \
    ROW(mad_sat,     3, bits,     "", "") \
    ROW(hadd,        2, bits,     "", "") \
    ROW(rhadd,       2, bits,     "", "") \
    ROW(mul_hi,      2, bits,     "", "") \
    ROW(mad_hi,      3, bits,     "", "") \
    ROW(rotl,        2, shifted_bits, "", "rotate({0}, {1})") \
    ROW(rotr,        2, shifted_bits, "", "rotate({0}, as_{T}(({U})(-as_{U}({1}))))") \
    ROW(popcount,    1, counting, "", "") \
    ROW(countl_zero, 1, counting, "", "clz({0})") \
    ROW(countr_zero, 1, counting, "", "as_{T}(popcount(({U})(~as_{U}({0}) & (as_{U}({0}) - ({U})(1)))))")


/// Of complex numbers and short vectors alone. graph/records.ipp turns them into the rows above.
#define SINTER_RECORD_FUNCTIONS(ROW) \
    ROW(conj,      1, floating,   "", "") \
    ROW(proj,      1, floating,   "", "") \
    ROW(arg,       1, floating,   "", "") \
    ROW(abs2,      1, arithmetic, "", "") \
    ROW(length,    1, floating,   "", "") \
    ROW(normalize, 1, floating,   "", "") \
    ROW(inner,     2, arithmetic, "", "") \
    ROW(cross,     2, arithmetic, "", "")

#define SINTER_OPERATIONS(ROW) SINTER_OPERATORS(ROW) SINTER_FUNCTIONS(ROW) SINTER_RECORD_FUNCTIONS(ROW)
// clang-format on
