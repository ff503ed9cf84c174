#include "support/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace sinter_test {

std::vector<op> all_operations() {
    std::vector<op> result;
    for (std::size_t k = 0; k != detail::operation_table.size(); ++k)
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

bool is_real(element_type type) { return type == float32 || type == float64; }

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

}  // namespace

family family_of(op code) {
    const auto among = [&](std::initializer_list<op> codes) {
        return std::find(codes.begin(), codes.end(), code) != codes.end();
    };
    using enum op;
    if (among({negate, add, subtract, multiply, divide, abs})) return family::arithmetic;
    if (among({modulo, bit_not, bit_and, bit_or, bit_xor})) return family::integer_operator;
    if (among({shift_left, shift_right})) return family::shift;
    if (among({equal, not_equal, less, less_equal, greater, greater_equal}))
        return family::comparison;
    if (among({logical_not, logical_and, logical_or})) return family::logical;
    if (code == where) return family::selection;
    if (among({min, max, clamp})) return family::ordering;
    if (among({ldexp, scalbn, pown, rootn})) return family::scaling;
    if (among({isfinite, isinf, isnan, isnormal, signbit, isgreater, isgreaterequal, isless,
               islessequal, islessgreater, isunordered}))
        return family::classification;
    if (among({abs_diff, add_sat, sub_sat, mad_sat, hadd, rhadd, mul_hi, mad_hi, rotl, rotr,
               popcount, countl_zero, countr_zero}))
        return family::integer_function;
    return family::math;
}

bool accepts(op code, const types& operands) {
    const family kind = family_of(code);
    const bool needs_integers = kind == family::integer_operator || kind == family::shift ||
                                kind == family::integer_function;
    return !needs_integers || std::ranges::none_of(operands, is_real);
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
    if (is_real(type) || type == boolean) return make(real, type);
    if (!is_real(value.type)) return make(wide_of(value), type);
    const integer_range range = range_of(type);
    if (std::isnan(real)) return make(0, type);
    return make(
        std::clamp(real, static_cast<long double>(range.low), static_cast<long double>(range.high)),
        type);
}

number apply(op code, const numbers& operands) {
    types given;
    for (const number& operand : operands) given.push_back(operand.type);
    const element_type type = working_type(code, given);
    const element_type result = result_type(code, given);
    const family kind = family_of(code);
    if (kind == family::selection) return cast(operands[real_of(operands[0]) != 0 ? 1 : 2], type);

    std::array<number, 3> in{};
    for (std::size_t k = 0; k != operands.size(); ++k)
        in[k] = cast(operands[k], kind == family::scaling && k == 1 ? int32 : type);
    if (kind == family::comparison || kind == family::logical || kind == family::classification)
        return number::of(test(code, type, real_of(in[0]), real_of(in[1])));
    if (is_real(type)) {
        const long double real = math(code, type, real_of(in[0]), real_of(in[1]), real_of(in[2]));
        return cast(make(real, is_real(result) ? type : float64), result);
    }
    return make(integer_result(code, type, wide_of(in[0]), wide_of(in[1]), wide_of(in[2])), result);
}

bool faults(op code, const numbers& operands, const std::vector<bool>& faulted) {
    const bool first = real_of(operands[0]) != 0;
    if (code == op::where) return faulted[0] || faulted[first ? 1 : 2];
    if (code == op::logical_and) return faulted[0] || (first && faulted[1]);
    if (code == op::logical_or) return faulted[0] || (!first && faulted[1]);
    if (std::find(faulted.begin(), faulted.end(), true) != faulted.end()) return true;
    return (code == op::divide || code == op::modulo) && !is_real(operands[0].type) &&
           !is_real(operands[1].type) && operands[1].bits == 0;
}

}  // namespace model
}  // namespace sinter_test
