#include <sinter/algorithm/top_k.hpp>

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include <sinter/base/error.hpp>

namespace sinter::detail {

top_k_sample plan_top_k(std::int64_t size, std::int64_t k) {
    constexpr std::int64_t least_sampled_size = 8192;
    constexpr std::int64_t largest_sample = 16384;
    if (k < 0 || k > size)
        throw range_error(
            fmt::format("top_k needs a count from 0 to the size, {}, not {}", size, k));
    if (k == 0 || size < least_sampled_size || k > size / 4) return {};
    const std::int64_t sample = std::min(size / 16, largest_sample);
    // How many of the first k it holds is about Poisson, and passes this once in 30,000 or less.
    const double mean = static_cast<double>(k * sample) / static_cast<double>(size);
    return {sample, static_cast<std::int64_t>(mean + 4 * std::sqrt(mean) + 4)};
}

}  // namespace sinter::detail
