#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/fixture.hpp"

// Inputs for the algorithms that search and order, and the order of the sorts on the host.

namespace sinter_test::ordered {

using floats = std::vector<float>;
using positions = std::vector<std::int64_t>;

inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();

inline bool rises(float a, float b) { return a < b || (!std::isnan(a) && std::isnan(b)); }
inline bool falls(float a, float b) { return rises(-a, -b); }

inline floats sorted_by(bool (*order)(float, float), floats values) {
    std::ranges::stable_sort(values, order);
    return values;
}

/// Ties, and each special value with both signs.
inline floats mixed_floats(std::size_t size, std::uint64_t seed) {
    random_engine random(seed);
    const floats special{0.0F, -0.0F, not_a_number, -not_a_number, infinity, -infinity};
    return tabulate<float>(size, [&](int) {
        if (random_below(4, random) == 0) return random_choice(special, random);
        return static_cast<float>(random_below(size / 2 + 1, random)) - 5;
    });
}

/// Empty, single, all equal, sorted, reversed and mixed.
inline std::vector<floats> varied_floats() {
    return {{},
            {2},
            floats(33, 2),
            counting<float>(16),
            sorted_by(falls, counting<float>(47)),
            mixed_floats(17, 1),
            mixed_floats(300, 2)};
}

}  // namespace sinter_test::ordered
