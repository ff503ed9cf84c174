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

/// The row-major positions that each part holds.
using partition = boost::container::small_vector<interval, 2>;

/// Splits along the first axis, as a pure function of its extent and the weights, which sum to 1.
/// A shape of rank 0 goes to the first part.
partition partition_of(const extents& shape, std::span<const double> weights);

}  // namespace sinter::detail
