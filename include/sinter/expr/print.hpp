#pragma once

#include <iosfwd>

#include <sinter/expr/array.hpp>

namespace sinter {

namespace detail {
void print(std::ostream& out, const storage_handle& data);
}

/// Prints as NumPy does: past 1,000 elements, only three at each end of each axis are read.
template <device_operand Value>
    requires(Value::rank != 0)
std::ostream& operator<<(std::ostream& out, const Value& value) {
    if constexpr (requires { value.storage(); })
        detail::print(out, value.storage());
    else
        detail::print(out, eval(value).storage());
    return out;
}

}  // namespace sinter
