#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>

#include <sinter/base/extents.hpp>

namespace sinter::detail {

/// The half-open range [first, last).
struct interval {
    std::int64_t first = 0;
    std::int64_t last = 0;

    std::int64_t size() const { return last - first; }
    bool empty() const { return last <= first; }
    bool contains(interval other) const { return first <= other.first && other.last <= last; }
    interval operator&(interval other) const {
        return {std::max(first, other.first), std::min(last, other.last)};
    }
    friend bool operator==(interval, interval) = default;
};

/// The least interval that holds both, of which the second is not empty.
inline interval hull_of(interval a, interval b) {
    return a.empty() ? b : interval{std::min(a.first, b.first), std::max(a.last, b.last)};
}

/// The distance between two slots of a row, in a part with so many rows of a sparse matrix. It is
/// no multiple of a large power of two, whose streams would evict each other from a cache.
inline std::int64_t slot_stride(std::int64_t rows) { return ((rows + 31) / 32 | 1) * 32; }

/// The row-major positions that each part holds.
using partition = boost::container::small_vector<interval, 2>;

/// Splits along the first axis, as a pure function of its extent and the weights, which sum to 1.
/// A shape of rank 0 goes to the first part.
partition partition_of(const extents& shape, std::span<const double> weights);

}  // namespace sinter::detail
