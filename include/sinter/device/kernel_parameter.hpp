#pragma once

#include <sinter/base/element.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sinter::detail {

/// With this build option a kernel knows its parameters, also when it comes from the disk cache.
inline constexpr std::string_view describe_parameters_option = "-cl-kernel-arg-info";

/// One parameter of a kernel, as the device's compiler saw it.
struct kernel_parameter {
    enum class kind : std::uint8_t { value, input_pointer, output_pointer, local_pointer, opaque };

    std::string name;
    std::string declared_type;  ///< With typedefs as written, for messages.
    kind passes = kind::value;

    // Of the value, or of what it points at, with typedefs resolved.
    std::string lane;       ///< "float" for `float` and `float4`. Empty for a struct.
    std::size_t lanes = 1;  ///< Of a short vector.
    std::size_t bytes = 0;  ///< 0 for `void`, and where the compiler would not tell.
    std::optional<element_type> lane_type;  ///< Where `lane` is a C++ arithmetic type.
};

}  // namespace sinter::detail
