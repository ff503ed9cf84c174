#include <sinter/algorithm/quantile.hpp>

#include <fmt/format.h>
#include <cmath>

#include <sinter/base/error.hpp>

namespace sinter::detail {

quantile_place place_quantile(double q, const extents& shape, std::size_t axis) {
    if (!(q >= 0 && q <= 1))
        throw range_error(
            fmt::format("a quantile must be from 0 to 1, not {}; divide a percentile by 100", q));
    if (shape[axis] == 0)
        throw shape_error(
            fmt::format("a median or a quantile needs at least one element, but the shape is {}",
                        to_string(shape)));
    const double position = q * static_cast<double>(shape[axis] - 1);
    return {static_cast<std::int64_t>(std::floor(position)),
            static_cast<std::int64_t>(std::ceil(position)), position - std::floor(position)};
}

index_map section_map(const extents& shape, std::size_t axis, std::int64_t index, bool keeps_axis) {
    std::array<subscript, max_rank> items{};
    items.at(axis) = keeps_axis ? range(index, index + 1).item : subscript_of(index);
    return slice_map(shape, std::span(items).first(axis + 1));
}

}  // namespace sinter::detail
