#include <sinter/expr/scalar_division.hpp>

#include <algorithm>
#include <bit>

namespace sinter::detail {
namespace {

__extension__ using uint128 = unsigned __int128;

constexpr unsigned narrow_bits = 15;
constexpr std::uint64_t narrow_limit = 1U << narrow_bits;

/// A bound on a value that cannot be negative, from its types alone; `narrow_limit` if unknown.
std::uint64_t upper_bound_of(const tape& recorded, node_id id) {
    const node& next = recorded[id];
    if (next.type == element_type::boolean) return 1;
    if (next.type == element_type::uint8) return 255;
    if (size_of(next.type) < 4 || is_floating(next.type)) return narrow_limit;
    if (next.code == op::cast) return upper_bound_of(recorded, next.operands[0]);
    if (next.code != op::add) return narrow_limit;
    return std::min(narrow_limit, upper_bound_of(recorded, next.operands[0]) +
                                      upper_bound_of(recorded, next.operands[1]));
}

class invariant_division {
public:
    invariant_division(tape& recorded, const host_value& divisor)
        : tape_(recorded),
          capture_(divisor.capture),
          type_(divisor.value.type),
          bits_(8 * static_cast<unsigned>(size_of(type_))) {
        const auto wide = convert(divisor.value, element_type::int64).as<std::int64_t>();
        is_negative_ = is_signed_integer(type_) && wide < 0;
        const auto pattern = static_cast<std::uint64_t>(wide);
        magnitude_ = is_negative_ ? 0 - pattern : pattern;
        log_ = static_cast<unsigned>(std::bit_width(magnitude_ - 1));
    }

    node_id quotient(node_id a) {
        const bool is_narrow = bits_ == 32 && upper_bound_of(tape_, a) < narrow_limit;
        if (!is_signed_integer(type_)) return is_narrow ? narrow_quotient(a) : unsigned_quotient(a);
        const node_id magnitude = is_narrow ? narrow_quotient(a) : signed_quotient(a);
        const node_id sign = given(1, is_negative_ ? ~uint128{0} : 0);
        return apply(op::subtract, apply(op::bit_xor, magnitude, sign), sign);
    }

private:
    // Sums of bytes need no high multiplication, which is slow on every device.
    node_id narrow_quotient(node_id a) {
        const bool is_zero = magnitude_ >= narrow_limit;
        const unsigned shift = is_zero ? 0 : narrow_bits + log_;
        const node_id factor = given(2, is_zero ? 0 : (1U << shift) / magnitude_ + 1);
        return apply(op::shift_right, apply(op::multiply, a, factor), given(3, shift));
    }

    node_id unsigned_quotient(node_id a) {
        const uint128 factor = (((uint128{1} << log_) - magnitude_) << bits_) / magnitude_ + 1;
        const node_id high = apply(op::mul_hi, a, given(4, factor));
        const node_id rest = apply(op::subtract, a, high);
        const node_id half = apply(op::shift_right, rest, given(5, std::min(log_, 1U)));
        const node_id sum = apply(op::add, high, half);
        return apply(op::shift_right, sum, given(6, std::max(log_, 1U) - 1));
    }

    node_id signed_quotient(node_id a) {
        const unsigned shift = std::max(log_, 1U) - 1;
        const uint128 factor = (uint128{1} << (bits_ + shift)) / magnitude_ + 1;
        const node_id sum = apply(op::add, a, apply(op::mul_hi, a, given(4, factor)));
        const node_id floored = apply(op::shift_right, sum, given(5, shift));
        const node_id sign = apply(op::shift_right, a, tape_.constant({type_, bits_ - 1}));
        return apply(op::subtract, floored, sign);
    }

    node_id given(std::uint32_t piece, uint128 value) {
        const number wrapped = convert(number::of(static_cast<std::uint64_t>(value)), type_);
        return captured_argument(tape_, capture_, wrapped, piece);
    }

    node_id apply(op code, node_id a, node_id b) { return tape_.apply(code, type_, a, b); }

    tape& tape_;
    std::uint64_t capture_;
    element_type type_;
    unsigned bits_;
    bool is_negative_ = false;
    std::uint64_t magnitude_ = 0;
    unsigned log_ = 0;  ///< Of the magnitude, rounded up.
};

}  // namespace

node_id captured_argument(tape& recorded, std::uint64_t capture, number value,
                          std::uint32_t piece) {
    const std::uint32_t aspect = 1 + static_cast<std::uint32_t>(value.type) + 16 * piece;
    return recorded.once({capture, aspect}, [&] { return recorded.argument(value); });
}

node_id divide_by_scalar(tape& recorded, op code, node_id dividend, const host_value& divisor) {
    const node_id quotient = invariant_division(recorded, divisor).quotient(dividend);
    if (code == op::divide) return quotient;
    const element_type type = divisor.value.type;
    const node_id factor = captured_argument(recorded, divisor.capture, divisor.value);
    const node_id multiple = recorded.apply(op::multiply, type, quotient, factor);
    return recorded.apply(op::subtract, type, dividend, multiple);
}

}  // namespace sinter::detail
