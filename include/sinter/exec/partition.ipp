#include <sinter/exec/partition.hpp>

#include <cmath>

namespace sinter::detail {

partition partition_of(const extents& shape, std::span<const double> weights) {
    partition result(weights.size(), interval{shape.size(), shape.size()});
    if (weights.size() == 1 || shape.rank() == 0 || shape.size() == 0) {
        result.front().first = 0;
        return result;
    }
    // Long arrays are cut at whole vectors, where that hardly changes the shares.
    const std::int64_t rows = shape[0];
    const std::int64_t grain = rows >= (1 << 16) ? 64 : 1;
    const std::int64_t row_size = shape.size() / rows;
    double share = 0;
    std::int64_t first = 0;
    for (std::size_t part = 0; part != weights.size(); ++part) {
        share += weights[part];
        const double ideal = share * static_cast<double>(rows) / static_cast<double>(grain);
        const bool is_last = part + 1 == weights.size() || share >= 1 - 1e-12;
        const std::int64_t last =
            is_last ? rows : std::min<std::int64_t>(std::llround(ideal) * grain, rows);
        result[part] = {first * row_size, last * row_size};
        first = last;
    }
    return result;
}

}  // namespace sinter::detail
