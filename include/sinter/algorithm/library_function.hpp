#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include <sinter/expr/function.hpp>

// The library's own functions in OpenCL C. They are made as users' are, but from types that are
// known only at run time, and users' bodies cannot name them.

namespace sinter::detail {

/// The functions that a body calls, by name and number.
using callee_list = std::initializer_list<std::pair<std::string_view, std::uint32_t>>;

/// Returns the number for `call_library`.
std::uint32_t library_function(std::string_view name, element_type result,
                               std::vector<function_parameter> parameters, std::string_view body,
                               callee_list callees = {});

/// The argument for a table parameter.
template <class T, shaped_operand Value>
auto as_table(const Value& value) {
    return parameter_traits<const T*>::pass(value);
}

/// The argument for any other. A host number converts on the host, where there always is `double`.
template <class T, operand Value>
auto as_argument(const Value& value) {
    if constexpr (host_scalar<Value>)
        return assigned_value<T>(value);
    else
        return cast<T>(value);
}

/// Each argument must have its parameter's type.
template <class Result, bool IsOneValue = false, class... Arguments>
auto call_library(std::uint32_t number, const Arguments&... arguments) {
    return make_list<term_kind::call, Result, IsOneValue>(number, arguments...);
}

}  // namespace sinter::detail
