#pragma once

// Which users' functions a body can call: those that exist when it is defined.

#include <memory>
#include <string_view>
#include <vector>

#include <sinter/graph/user_function.hpp>

namespace sinter::detail {

/// Where a function is defined.
struct definition_site {
    const char* file = "";
    int line = 0;
    // Only the macro knows the rest.
    const char* unit = "";  ///< The source file being compiled.
    const char* tag = "";   ///< The mangled name of a type that is declared in the same scope.
    std::vector<std::string_view> types = {};  ///< The result's and the parameters', as written.
};

struct named_function;

struct defined_function {
    std::uint32_t number = 0;
    std::shared_ptr<const named_function> name;  ///< Later bodies can call it while this lives.
};

defined_function define_function(std::string_view name, element_type result,
                                 std::vector<function_parameter> parameters, std::string_view body,
                                 const definition_site& site);

[[noreturn]] void throw_undefined_function();

}  // namespace sinter::detail
