#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sinter/graph/node.hpp>

namespace sinter::detail {

struct function_parameter {
    std::string name;
    element_type type{};
    bool is_table = false;  ///< A whole array of that type, read by index.
};

/// A function of a user's, ready for any kernel.
struct user_function {
    std::string symbol;  ///< Its name in kernels, which differs with its text.
    element_type result{};
    std::vector<function_parameter> parameters;
    /// The OpenCL C that it needs, ending with its own. Functions that share a piece repeat it.
    std::vector<std::string> definitions;
    std::vector<element_type> types;  ///< Those that its body may name.
    bool has_loop = false;

    bool has_tables() const;
};

/// The number that call nodes hold. Equal functions get one, and stay until the process ends.
std::uint32_t register_function(user_function defined);
const user_function& function_numbered(std::uint32_t number);

inline const user_function& function_of(node call) { return function_numbered(call.operands[2]); }

}  // namespace sinter::detail
