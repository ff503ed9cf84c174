#pragma once

#include <array>
#include <bit>

#include <sinter/expr/capture.hpp>

namespace sinter {
namespace detail {

/// A number as a template argument. It holds bytes, since Clang 16 takes no floating one.
template <plain_element T>
struct literal_value {
    using type = T;
    constexpr literal_value(T value)
        : bytes(std::bit_cast<decltype(bytes)>(value)) {}  // NOLINT(*-explicit-*)
    std::array<unsigned char, sizeof(T)> bytes;
};

template <literal_value Value>
struct constant_number {
    using value_type = typename decltype(Value)::type;
    using is_sinter_element = void;
    using is_sinter_constant = void;

    constexpr operator value_type() const {
        return std::bit_cast<value_type>(Value.bytes);
    }  // NOLINT(*-explicit-*)
};

}  // namespace detail

/// A host number that is written into the kernel's source, as in `x / constant<3>`. Each value
/// therefore builds a kernel of its own.
template <detail::literal_value Value>
inline constexpr detail::constant_number<Value> constant;

}  // namespace sinter
