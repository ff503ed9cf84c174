#pragma once

// From a user's function to OpenCL C.

#include <functional>
#include <span>
#include <string_view>

#include <sinter/graph/user_function.hpp>

namespace sinter::detail {

/// The user's function that a name in a body stands for, or null. The name is as it was written,
/// such as `f`, `::f` or `physics::f`.
using function_finder = std::function<const user_function*(std::string_view)>;

/// Throws `build_error` if a name is no identifier. The body is compiled only with a kernel.
/// `spellings` are the types of the result and the parameters as C++ wrote them, if that is known.
user_function translate_function(std::string_view name, element_type result,
                                 std::vector<function_parameter> parameters, std::string_view body,
                                 const function_finder& find,
                                 std::span<const std::string_view> spellings = {});

/// The type of a parameter or a result.
std::string value_type_name(element_type type);

/// The structure that carries a table: {its bytes, its size, where to note a bad index}. The size
/// is a `user_index`, which the kernel defines.
std::string table_type_name(element_type type);

}  // namespace sinter::detail
