#pragma once

// Ways round what some OpenCL runtime gets wrong, mostly in built-in functions.

#include <optional>
#include <string>
#include <string_view>

#include <sinter/codegen/policy.hpp>
#include <sinter/codegen/text.hpp>

namespace sinter::detail {

/// Opens a kernel whose groups have one work-item, and which has no barrier. PoCL 7 may run a
/// stretch of such a kernel twice if none of its control flow depends on the work-item.
inline constexpr std::string_view lone_item_guard = "    if (get_local_id(0) != 0) return;\n";

/// Whether a kernel must call `sinter_<name>_<type>`, because OpenCL's function `name` is faulty.
bool has_workaround(std::string_view name, lane_type type, const policy& target);

/// The definition of `sinter_<name>_<type>`, where `has_workaround` holds.
std::optional<std::string> workaround_definition(std::string_view name, lane_type type,
                                                 const policy& target);

}  // namespace sinter::detail
