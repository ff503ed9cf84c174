#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace bench {

/// Calls `work(begin, end)` on pieces of [0, n), on every core.
void in_parallel(std::size_t n, const std::function<void(std::size_t, std::size_t)>& work);

/// Uniform in [0, 1) for a floating type, and over the whole range for an integer (SplitMix64).
template <class T>
T random_value(std::uint64_t position) {
    std::uint64_t bits = (position + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    bits ^= bits >> 31;
    if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(bits >> 40) / T{1 << 24};
    } else {
        return static_cast<T>(bits);
    }
}

/// The `which`th of 16 random arrays. They overlap and are kept from row to row, since filling
/// fresh memory takes longer than timing a row. A call with a greater `n` ends earlier spans.
template <class T>
std::span<const T> random_data(std::size_t n, std::size_t which) {
    constexpr std::size_t step = 1009;
    static std::unique_ptr<T[]> values;
    static std::size_t filled = 0;
    if (const std::size_t needed = n + 16 * step; filled < needed) {
        values = std::make_unique_for_overwrite<T[]>(needed);
        filled = needed;
        in_parallel(needed, [](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) values[i] = random_value<T>(i);
        });
    }
    return {values.get() + which * step, n};
}

/// Zeroed host memory, valid until the next call.
std::span<std::byte> scratch_bytes(std::size_t count);

template <class T>
std::span<T> scratch(std::size_t n) {
    return {reinterpret_cast<T*>(scratch_bytes(n * sizeof(T)).data()), n};
}

/// Throws unless every `actual[i]` is `expected(i)`, up to rounding.
template <class T, class Expected>
void check_all(std::span<T> actual, const Expected& expected) {
    in_parallel(actual.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const auto wanted = static_cast<T>(expected(i));
            bool right = actual[i] == wanted;
            if constexpr (std::is_floating_point_v<T>) {
                const T tolerance = 32 * std::numeric_limits<T>::epsilon();
                right =
                    std::abs(actual[i] - wanted) <= tolerance * std::max(T{1}, std::abs(wanted));
            }
            if (!right) {
                throw std::runtime_error("element " + std::to_string(i) + " is " +
                                         std::to_string(actual[i]) + ", not " +
                                         std::to_string(wanted));
            }
        }
    });
}

}  // namespace bench
