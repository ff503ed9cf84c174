#pragma once

// Sorting the share of one part, and joining the sorted parts.

#include <array>

#include <sinter/exec/skeleton_launch.hpp>

namespace sinter::detail {

/// One array of a part. A pass writes the spare, which then changes places with the array's memory,
/// so that memory always holds every element.
struct sorted_memory {
    element_type type{};
    buffer* own = nullptr;  ///< Null if there is no such array.
    buffer spare = {};

    std::size_t element_bytes() const { return own != nullptr ? size_of(type) : 0; }
};

struct part_sort {
    std::size_t part = 0;
    sorted_memory keys;
    sorted_memory items;

    /// Call after each pass.
    void swap() {
        std::swap(*keys.own, keys.spare);
        if (items.own != nullptr) std::swap(*items.own, items.spare);
    }
};

/// The first constants of codegen/skeleton/sort_order.hpp.
using key_order = std::array<std::int64_t, 4>;

key_order order_of(element_type key, bool is_descending);

// These sort a part's share of the inputs, or else what its own memory holds.

/// By the low `bytes` of each key.
void radix_sort(skeleton_launch& launcher, part_sort& sorted, const key_order& order,
                std::int64_t bytes, bool reads_inputs);
/// By the launcher's operation.
void merge_sort(skeleton_launch& launcher, part_sort& sorted, bool reads_inputs);

/// Sends each element of the sorted parts to the part where it belongs. That then holds a sorted
/// run from each part, in the parts' order, so sorting it again is stable.
void exchange_sorted_runs(skeleton_launch& launcher, std::span<part_sort> parts,
                          const key_order& order);

}  // namespace sinter::detail
