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
    const char* unit = "";  ///< The source file being compiled, if that is known.
};

struct named_function;

struct defined_function {
    std::uint32_t number = 0;
    std::shared_ptr<const named_function> name;  ///< Later bodies can call it while this lives.
};

defined_function define_function(std::string_view name, element_type result,
                                 std::vector<function_parameter> parameters, std::string_view body,
                                 const definition_site& site);

}  // namespace sinter::detail
