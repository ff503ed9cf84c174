#pragma once

// Replacements for the built-in functions that some OpenCL runtime gets wrong.

#include <optional>
#include <string>
#include <string_view>

#include <sinter/codegen/policy.hpp>
#include <sinter/codegen/text.hpp>

namespace sinter::detail {

/// Whether a kernel must call `sinter_<name>_<type>`, because OpenCL's function `name` is faulty.
bool has_workaround(std::string_view name, lane_type type, const policy& target);

/// The definition of `sinter_<name>_<type>`, where `has_workaround` holds.
std::optional<std::string> workaround_definition(std::string_view name, lane_type type,
                                                 const policy& target);

}  // namespace sinter::detail
