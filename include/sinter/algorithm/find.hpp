#pragma once

#include <sinter/algorithm/last_axis.hpp>
#include <sinter/algorithm/reduce.hpp>

// The first row-major position at which something holds, or the size if there is none.

namespace sinter {

/// Of an element that is not zero.
template <shaped_operand Mask>
scalar<std::int64_t> find(const Mask& mask) {
    const auto size = static_cast<std::int64_t>(mask.size());
    return detail::reduce_with<detail::reduction_kind::min>(
        "find", where(cast<bool>(mask), index(), size), detail::number::of(size));
}

/// Of an element that is `== wanted`.
template <shaped_operand Value, single_value Wanted>
scalar<std::int64_t> find(const Value& value, const Wanted& wanted) {
    return find(value == wanted);
}

/// At which `are_equal` fails. The size is that of the shorter input.
template <shaped_operand A, shaped_operand B, class Equal>
scalar<std::int64_t> mismatch(const A& a, const B& b, const Equal& are_equal) {
    const range shared(0, a.size() < b.size() ? a.size() : b.size());
    return find(!are_equal(detail::flat(a)(shared), detail::flat(b)(shared)));
}

template <shaped_operand A, shaped_operand B>
scalar<std::int64_t> mismatch(const A& a, const B& b) {
    return mismatch(a, b, [](const auto& x, const auto& y) { return x == y; });
}

}  // namespace sinter
