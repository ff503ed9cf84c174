#pragma once

#include <sinter/algorithm/last_axis.hpp>
#include <sinter/expr/stencil.hpp>

namespace sinter {

/// The first element, and then `operation(x[i], x[i - 1])`, in the type that the operation gives.
template <shaped_operand Value, class Operation>
auto adjacent_difference(const Value& value, const Operation& operation) {
    const auto& x = detail::flat(value);
    const auto rest = operation(x.capture(), neighbor(x, -1));
    return eval(where(index() == 0, cast<detail::value_type_of<decltype(rest)>>(x), rest));
}

template <shaped_operand Value>
auto adjacent_difference(const Value& value) {
    return adjacent_difference(value, [](const auto& a, const auto& b) { return a - b; });
}

}  // namespace sinter
