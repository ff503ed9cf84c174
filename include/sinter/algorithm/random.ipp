#include <sinter/algorithm/random.hpp>

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numeric>

#include <sinter/base/error.hpp>

namespace sinter::detail {

std::uint64_t random_span(number low, number high, element_type type) {
    __extension__ using int128 = __int128;
    const auto exact = [](number value) {
        return visit_type(value.type,
                          [&]<class T>(T) { return static_cast<int128>(value.as<T>()); });
    };
    const auto fits = [&](int128 value) {
        return exact(convert(number::of(static_cast<std::uint64_t>(value)), type)) == value;
    };
    if (exact(low) >= exact(high) || !fits(exact(low)) || !fits(exact(high) - 1))
        throw range_error(fmt::format("[{}, {}) is empty, or does not fit {}", to_string(low),
                                      to_string(high), to_string(type)));
    return static_cast<std::uint64_t>(exact(high) - exact(low));
}

std::uint64_t random_threshold(double p) {
    if (!(p >= 0 && p <= 1))
        throw range_error(fmt::format("a probability must be from 0 to 1, not {}", p));
    return static_cast<std::uint64_t>(p * 0x1p63);
}

std::vector<std::uint64_t> alias_table(std::vector<double> weights) {
    const double largest = weights.empty() ? 0 : std::ranges::max(weights);
    const auto is_valid = [](double weight) { return weight >= 0 && std::isfinite(weight); };
    if (largest == 0 || !std::ranges::all_of(weights, is_valid) || weights.size() >> 32U != 0)
        throw range_error(
            "the weights of discrete must be finite, not negative and not all 0, and "
            "fewer than 2^32");
    for (double& weight : weights) weight /= largest;
    const double mean =
        std::reduce(weights.begin(), weights.end()) / static_cast<double>(weights.size());

    std::vector<std::uint64_t> entries;
    std::vector<std::uint64_t> light;
    std::vector<std::uint64_t> heavy;
    for (std::uint64_t k = 0; k != weights.size(); ++k) {
        entries.push_back(k << 32U);  // its own alias
        weights[k] /= mean;
        (weights[k] < 1 ? light : heavy).push_back(k);
    }
    while (!light.empty() && !heavy.empty()) {
        const std::uint64_t filled = light.back();
        const std::uint64_t donor = heavy.back();
        light.pop_back();
        entries[filled] = donor << 32U | static_cast<std::uint64_t>(weights[filled] * 0x1p32);
        weights[donor] -= 1 - weights[filled];
        if (weights[donor] >= 1) continue;
        heavy.pop_back();
        light.push_back(donor);
    }
    return entries;
}

}  // namespace sinter::detail
