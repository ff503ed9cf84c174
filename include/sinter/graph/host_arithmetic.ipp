#include <sinter/graph/host_arithmetic.hpp>

#include <cmath>

namespace sinter::detail {
namespace {

template <class T>
std::optional<number> floating_on_host(op code, T a, T b) {
    switch (code) {
        case op::negate: return number::of(-a);
        case op::add: return number::of(a + b);
        case op::subtract: return number::of(a - b);
        case op::multiply: return number::of(a * b);
        case op::divide: return number::of(a / b);
#define SINTER_FROM_CMATH(name, ...) \
    case op::name: return number::of(std::name(__VA_ARGS__));
            SINTER_FROM_CMATH(abs, a)
            SINTER_FROM_CMATH(fabs, a)
            SINTER_FROM_CMATH(sqrt, a)
            SINTER_FROM_CMATH(exp, a)
            SINTER_FROM_CMATH(log, a)
            SINTER_FROM_CMATH(log10, a)
            SINTER_FROM_CMATH(sin, a)
            SINTER_FROM_CMATH(cos, a)
            SINTER_FROM_CMATH(floor, a)
            SINTER_FROM_CMATH(ceil, a)
            SINTER_FROM_CMATH(isnan, a)
            SINTER_FROM_CMATH(isinf, a)
            SINTER_FROM_CMATH(isfinite, a)
            SINTER_FROM_CMATH(pow, a, b)
            SINTER_FROM_CMATH(hypot, a, b)
#undef SINTER_FROM_CMATH
        default: return std::nullopt;
    }
}

/// In 64 unsigned bits, so that everything wraps; the caller narrows the result.
template <class T>
std::optional<number> integer_on_host(op code, T a, T b) {
    const auto left = static_cast<std::uint64_t>(+a);
    const auto right = static_cast<std::uint64_t>(+b);
    const std::uint64_t count = right % (8 * sizeof(T));
    const bool negates = std::is_signed_v<T> && right == ~std::uint64_t{0};
    switch (code) {
        case op::negate: return number::of(0 - left);
        case op::add: return number::of(left + right);
        case op::subtract: return number::of(left - right);
        case op::multiply: return number::of(left * right);
        case op::bit_not: return number::of(~left);
        case op::bit_and: return number::of(left & right);
        case op::bit_or: return number::of(left | right);
        case op::bit_xor: return number::of(left ^ right);
        case op::shift_left: return number::of(left << count);
        case op::shift_right: return number::of(+a >> count);
        case op::abs: return number::of(a < T{1} ? 0 - left : left);
        case op::divide:
            if (right == 0) break;
            return negates ? number::of(0 - left) : number::of(a / b);
        case op::modulo:
            if (right == 0) break;
            return negates ? number::of(0) : number::of(a % b);
        default: break;
    }
    return std::nullopt;
}

template <class T>
std::optional<number> typed_on_host(op code, T a, T b, T c) {
    const auto lesser = [](T x, T y) { return y < x || y != y ? y : x; };
    const auto greater = [](T x, T y) { return y > x || y != y ? y : x; };
    if (code == op::min) return number::of(lesser(a, b));
    if (code == op::max) return number::of(greater(a, b));
    if (code == op::clamp) return number::of(lesser(greater(a, b), c));
    if constexpr (std::is_floating_point_v<T>)
        return floating_on_host(code, a, b);
    else
        return integer_on_host(code, a, b);
}

}  // namespace

std::optional<number> compute_on_host(op code, std::array<number, 3> operands) {
    const operation_types types =
        types_of(code, {operands[0].type, operands[1].type, operands[2].type});
    for (std::size_t k = 0; k != operands.size(); ++k)
        operands.at(k) = convert(operands.at(k), types.operands.at(k));
    if (code == op::where) return operands[operands[0].as<bool>() ? 1 : 2];
    const std::optional<number> result = visit_type(types.operands[0], [&]<class T>(T) {
        return typed_on_host(code, operands[0].as<T>(), operands[1].as<T>(), operands[2].as<T>());
    });
    if (!result) return std::nullopt;
    return convert(*result, types.result);
}

}  // namespace sinter::detail
