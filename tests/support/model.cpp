#include "support/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace sinter_test {

std::vector<op> all_operations() {
    std::vector<op> result;
    for (std::size_t k = 0; k != static_cast<std::size_t>(op::conj); ++k)
        result.push_back(static_cast<op>(k));
    return result;
}

std::string name_of(op code) { return std::string(detail::info_of(code).name); }

std::size_t arity_of(op code) { return detail::info_of(code).arity; }

namespace model {
namespace {

using detail::element_type_of;
using detail::visit_type;
using enum element_type;

__extension__ using wide = __int128;
__extension__ using unsigned_wide = unsigned __int128;

element_type sum_type(element_type a, element_type b) {
    return visit_type(a, [&](auto x) {
        return visit_type(b, [&](auto y) { return element_type_of<decltype(x + y)>; });
    });
}

element_type choice_type(element_type a, element_type b) { return a == b ? a : sum_type(a, b); }

/// The type that the operands are converted to.
element_type working_type(op code, const types& operands) {
    const element_type first = operands.front();
    const element_type last = operands.back();
    const element_type common =
        choice_type(choice_type(first, operands[operands.size() / 2]), last);
    const auto as_byte = [](element_type type) { return type == boolean ? uint8 : type; };
    const auto is_float = [](element_type type) { return type == float32; };
    switch (family_of(code)) {
        case family::arithmetic:
        case family::integer_operator:
        case family::comparison: return sum_type(first, last);
        case family::shift: return sum_type(first, first);
        case family::logical: return boolean;
        case family::selection: return choice_type(operands[1], last);
        case family::ordering: return common;
        case family::math:
        case family::classification:
            return std::ranges::all_of(operands, is_float) ? float32 : float64;
        case family::scaling: return is_float(first) ? float32 : float64;
        case family::integer_function: break;
    }
    return as_byte(code == op::rotl || code == op::rotr ? first : common);
}

struct integer_range {
    wide low;
    wide high;
    int bits;
};

integer_range range_of(element_type type) {
    return visit_type(type, []<class T>(T) {
        using limits = std::numeric_limits<std::conditional_t<std::is_integral_v<T>, T, int>>;
        return integer_range{limits::min(), limits::max(), 8 * static_cast<int>(sizeof(T))};
    });
}

wide wide_of(number value) {
    return visit_type(value.type, [&]<class T>(T) { return static_cast<wide>(value.as<T>()); });
}

template <class From>
number make(From value, element_type type) {
    return visit_type(type, [&]<class T>(T) { return number::of(static_cast<T>(value)); });
}

wide high_half(wide a, wide b, int bits) {
    const unsigned_wide product = static_cast<unsigned_wide>(a) * static_cast<unsigned_wide>(b);
    return static_cast<wide>(product >> bits);
}

/// The result before it wraps to its type.
wide integer_result(op code, element_type type, wide a, wide b, wide c) {
    const auto [low, high, bits] = range_of(type);
    const unsigned_wide pattern = static_cast<unsigned_wide>(a) & ((unsigned_wide{1} << bits) - 1);
    const int count = static_cast<int>(b & (bits - 1));
    const auto bit = [&](int place) { return (pattern >> place & 1) != 0; };
    int found = 0;
    switch (code) {
        case op::negate: return -a;
        case op::abs: return a < 0 ? -a : a;
        case op::add: return a + b;
        case op::subtract: return a - b;
        case op::multiply: return high_half(a, b, 0);
        case op::divide: return b == 0 ? 0 : a / b;
        case op::modulo: return b == 0 ? 0 : a % b;
        case op::bit_not: return ~a;
        case op::bit_and: return a & b;
        case op::bit_or: return a | b;
        case op::bit_xor: return a ^ b;
        case op::shift_left: return static_cast<wide>(pattern << count);
        case op::shift_right: return a >> count;
        case op::min: return std::min(a, b);
        case op::max: return std::max(a, b);
        case op::clamp: return std::min(std::max(a, b), c);
        case op::abs_diff: return a < b ? b - a : a - b;
        case op::add_sat: return std::clamp(a + b, low, high);
        case op::sub_sat: return std::clamp(a - b, low, high);
        case op::mad_sat: {
            wide sum = 0;  // Only a product of two large uint64_t values overflows.
            if (__builtin_mul_overflow(a, b, &sum) || __builtin_add_overflow(sum, c, &sum))
                return high;
            return std::clamp(sum, low, high);
        }
        case op::hadd: return (a + b) >> 1;
        case op::rhadd: return (a + b + 1) >> 1;
        case op::mul_hi: return high_half(a, b, bits);
        case op::mad_hi: return high_half(a, b, bits) + c;
        case op::rotl: return static_cast<wide>(pattern << count | pattern >> (bits - count));
        case op::rotr: return static_cast<wide>(pattern >> count | pattern << (bits - count));
        case op::popcount:
            for (int place = 0; place != bits; ++place) found += bit(place) ? 1 : 0;
            return found;
        case op::countl_zero:
            while (found != bits && !bit(bits - 1 - found)) ++found;
            return found;
        case op::countr_zero:
            while (found != bits && !bit(found)) ++found;
            return found;
        default: throw std::logic_error("the model lacks the integer operation " + name_of(code));
    }
}

/// Operands of one type are exact as `long double`, so this serves every type.
bool test(op code, element_type type, long double a, long double b) {
    switch (code) {
        case op::equal: return a == b;
        case op::not_equal: return a != b;
        case op::less:
        case op::isless: return a < b;
        case op::less_equal:
        case op::islessequal: return a <= b;
        case op::greater:
        case op::isgreater: return a > b;
        case op::greater_equal:
        case op::isgreaterequal: return a >= b;
        case op::logical_not: return a == 0;
        case op::logical_and: return a != 0 && b != 0;
        case op::logical_or: return a != 0 || b != 0;
        case op::isfinite: return std::isfinite(a);
        case op::isinf: return std::isinf(a);
        case op::isnan: return std::isnan(a);
        case op::isnormal:
            return type == float32 ? std::isnormal(static_cast<float>(a))
                                   : std::isnormal(static_cast<double>(a));
        case op::signbit: return std::signbit(a);
        case op::islessgreater: return std::islessgreater(a, b);
        case op::isunordered: return std::isunordered(a, b);
        default: throw std::logic_error("the model lacks the test " + name_of(code));
    }
}

types types_of(const numbers& operands) {
    types result(operands.size());
    std::ranges::transform(operands, result.begin(), &number::type);
    return result;
}

std::array<number, 3> converted(op code, const numbers& operands, element_type type) {
    std::array<number, 3> result{};
    for (std::size_t k = 0; k != operands.size(); ++k)
        result[k] = cast(operands[k], k == 1 && family_of(code) == family::scaling ? int32 : type);
    return result;
}

}  // namespace

family family_of(op code) {
    using enum op;
    switch (code) {
        case negate:
        case add:
        case subtract:
        case multiply:
        case divide:
        case abs: return family::arithmetic;
        case modulo:
        case bit_not:
        case bit_and:
        case bit_or:
        case bit_xor: return family::integer_operator;
        case shift_left:
        case shift_right: return family::shift;
        case equal:
        case not_equal:
        case less:
        case less_equal:
        case greater:
        case greater_equal: return family::comparison;
        case logical_not:
        case logical_and:
        case logical_or: return family::logical;
        case where: return family::selection;
        case min:
        case max:
        case clamp: return family::ordering;
        case ldexp:
        case scalbn:
        case pown:
        case rootn: return family::scaling;
        case isfinite:
        case isinf:
        case isnan:
        case isnormal:
        case signbit:
        case isgreater:
        case isgreaterequal:
        case isless:
        case islessequal:
        case islessgreater:
        case isunordered: return family::classification;
        case abs_diff:
        case add_sat:
        case sub_sat:
        case mad_sat:
        case hadd:
        case rhadd:
        case mul_hi:
        case mad_hi:
        case rotl:
        case rotr:
        case popcount:
        case countl_zero:
        case countr_zero: return family::integer_function;
        default: return family::math;
    }
}

bool accepts(op code, const types& operands) {
    const family kind = family_of(code);
    const bool needs_integers = kind == family::integer_operator || kind == family::shift ||
                                kind == family::integer_function;
    return !needs_integers || std::ranges::none_of(operands, detail::is_floating);
}

element_type result_type(op code, const types& operands) {
    const element_type type = working_type(code, operands);
    const family kind = family_of(code);
    if (kind == family::comparison || kind == family::classification) return boolean;
    switch (code) {
        case op::ilogb:
        case op::popcount:
        case op::countl_zero:
        case op::countr_zero: return int32;
        case op::lrint:
        case op::llrint:
        case op::lround:
        case op::llround: return int64;
        case op::abs_diff: {
            const int bits = range_of(type).bits;
            return bits == 8 ? uint8 : bits == 16 ? uint16 : bits == 32 ? uint32 : uint64;
        }
        default: return type;
    }
}

number cast(number value, element_type type) {
    if (value.type == type) return value;
    const long double real = real_of(value);
    if (is_floating(type) || type == boolean) return make(real, type);
    if (!is_floating(value.type)) return make(wide_of(value), type);
    const integer_range range = range_of(type);
    if (std::isnan(real)) return make(0, type);
    return make(
        std::clamp(real, static_cast<long double>(range.low), static_cast<long double>(range.high)),
        type);
}

number apply(op code, const numbers& operands) {
    const types given = types_of(operands);
    const element_type type = working_type(code, given);
    const element_type result = result_type(code, given);
    const family kind = family_of(code);
    if (kind == family::selection) return cast(operands[real_of(operands[0]) != 0 ? 1 : 2], type);

    const auto [a, b, c] = converted(code, operands, type);
    if (kind == family::comparison || kind == family::logical || kind == family::classification)
        return number::of(test(code, type, real_of(a), real_of(b)));
    if (is_floating(type)) {
        const long double real = math(code, type, real_of(a), real_of(b), real_of(c));
        return cast(make(real, is_floating(result) ? type : float64), result);
    }
    return make(integer_result(code, type, wide_of(a), wide_of(b), wide_of(c)), result);
}

bool allows(op code, const numbers& operands, number got, bool rounds_divide_and_sqrt) {
    const number nearest = apply(code, operands);
    if (same(got, nearest)) return true;
    const element_type type = working_type(code, types_of(operands));
    if (got.type != nearest.type || !is_floating(type)) return false;

    const auto [a, b, c] = converted(code, operands, type);
    if (code == op::fmin || code == op::fmax || code == op::minmag || code == op::maxmag)
        return real_of(a) == 0 && real_of(b) == 0 && real_of(got) == 0;
    // The sign of a result that underflows is open, and the others have a test of their own.
    constexpr std::array any_zero{op::tgamma, op::sinpi, op::cospi, op::tanpi, op::atanpi};
    if (real_of(nearest) == 0 && real_of(got) == 0 && std::ranges::count(any_zero, code) != 0)
        return true;
    if (code == op::ilogb)  // C lets FP_ILOGB0 and FP_ILOGBNAN be either extreme.
        return (real_of(a) == 0 || std::isnan(real_of(a))) &&
               std::fabs(real_of(got)) >= std::numeric_limits<int>::max();

    const bool is_loose =
        (code == op::divide || code == op::sqrt) && type == float32 && !rounds_divide_and_sqrt;
    const double bound = is_loose ? 3 : ulp_bound(code);
    if (bound == 0) return false;
    const long double exact = math(code, type, real_of(a), real_of(b), real_of(c));
    // Near the zeros of lgamma only the absolute error can be small.
    if (code == op::lgamma && std::fabs(exact) < 1)
        return ulp_error(make(real_of(got) - exact + 1, type), 1) <= bound;
    return ulp_error(got, exact) <= bound;
}

bool faults(op code, const numbers& operands, const std::vector<bool>& faulted) {
    const bool first = real_of(operands[0]) != 0;
    if (code == op::where) return faulted[0] || faulted[first ? 1 : 2];
    if (code == op::logical_and) return faulted[0] || (first && faulted[1]);
    if (code == op::logical_or) return faulted[0] || (!first && faulted[1]);
    if (std::find(faulted.begin(), faulted.end(), true) != faulted.end()) return true;
    return (code == op::divide || code == op::modulo) && !is_floating(operands[0].type) &&
           !is_floating(operands[1].type) && operands[1].bits == 0;
}

}  // namespace model
}  // namespace sinter_test
