#pragma once

#include <string_view>

#include <sinter/codegen/policy.hpp>
#include <sinter/codegen/text.hpp>

namespace sinter::detail::library {

/// A row of the library: OpenCL C that defines `sinter_<name>_<type>` once `fill` has its type.
struct function {
    std::string_view name;
    /// The first function of a name that applies is the one used. Null applies everywhere.
    bool (*applies)(const policy&, lane_type);
    std::string_view text;
};

}  // namespace sinter::detail::library
