#pragma once

#include <string>
#include <string_view>

#include <sinter/codegen/policy.hpp>

namespace sinter::detail {

/// The definitions of every `sinter_<function>_<type>` that the code calls, callees first.
std::string library_for(std::string_view code, const policy& target);

}  // namespace sinter::detail
