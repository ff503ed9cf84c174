#include <sinter/algorithm/library_function.hpp>

#include <sinter/codegen/user_source.hpp>

namespace sinter::detail {

std::uint32_t library_function(std::string_view name, element_type result,
                               std::vector<function_parameter> parameters, std::string_view body,
                               callee_list callees) {
    const auto find_callee = [&](std::string_view wanted) -> const user_function* {
        for (const auto& [known, number] : callees)
            if (known == wanted) return &function_numbered(number);
        return nullptr;
    };
    return register_function(
        translate_function(name, result, std::move(parameters), body, find_callee));
}

}  // namespace sinter::detail
