#pragma once

#include <array>
#include <cstdint>

#include <sinter/codegen/kernel_source.hpp>

namespace sinter::detail {

inline std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

struct launch_range {
    std::int64_t first = 0;
    std::int64_t count = 0;
    std::int64_t columns = 1;     ///< The space's last extent.
    std::int64_t loop_steps = 1;  ///< Of the kernel's longest fold.
};

/// How one launch covers its positions.
struct geometry {
    std::int64_t groups = 0;
    std::array<std::int64_t, static_cast<std::size_t>(launch_value::size_of_enum)> values{};

    std::int64_t& operator[](launch_value which) { return values[static_cast<std::size_t>(which)]; }
};

/// Depends on nothing but its arguments, so a program's results repeat.
geometry geometry_for(const kernel_source& kernel, const policy& target, const launch_range& range);

}  // namespace sinter::detail
