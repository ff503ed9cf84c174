#include <sinter/expr/sequences.hpp>

#include <fmt/format.h>
#include <cmath>

#include <sinter/base/error.hpp>

namespace sinter::detail {
namespace {

template <class T>
[[noreturn]] void throw_endless(T start, T stop, T step) {
    throw shape_error(
        fmt::format("a step of {} does not lead from {} to {} in a countable number "
                    "of steps",
                    step, start, stop));
}

}  // namespace

std::int64_t step_count(std::int64_t start, std::int64_t stop, std::int64_t step) {
    if (step == 0) throw_endless(start, stop, step);
    if (step > 0 ? stop <= start : stop >= start) return 0;
    // Unsigned, since the distance may not fit a signed integer.
    const auto forward = static_cast<std::uint64_t>(stop) - static_cast<std::uint64_t>(start);
    const auto stride = static_cast<std::uint64_t>(step);
    const std::uint64_t last = step > 0 ? (forward - 1) / stride : ~forward / (0 - stride);
    if (last >> 62U != 0) throw_endless(start, stop, step);
    return static_cast<std::int64_t>(last + 1);
}

std::int64_t step_count(double start, double stop, double step) {
    const double count = std::ceil((stop - start) / step);
    if (step == 0 || !(count < 0x1p62)) throw_endless(start, stop, step);
    return count > 0 ? static_cast<std::int64_t>(count) : 0;
}

}  // namespace sinter::detail
