#pragma once

// Data and sizes for the tests of scans, selections and sorts.

#include <algorithm>
#include <cstring>

#include <sinter/exec/context_state.hpp>

#include "support/fixture.hpp"

namespace sinter_test {

/// Arbitrary bits, or numbers below `end`.
template <class T>
std::vector<T> scrambled(std::size_t size, std::uint64_t end = 0) {
    random_engine random(size + end);
    std::vector<T> result(size);
    for (T& next : result) next = static_cast<T>(end == 0 ? random() : random() % end);
    return result;
}

/// Keys whose runs are short in the first half, and longer than a tile in the second.
inline std::vector<int> keys_in_runs(std::size_t size) {
    random_engine random(size);
    std::vector<int> keys(size);
    for (std::size_t i = 1; i < size; ++i)
        keys[i] = (keys[i - 1] + (random() % (i < size / 2 ? 5 : size / 6 + 1) == 0 ? 1 : 0)) % 3;
    return keys;
}

/// Like `holds`, but for any element without padding, and fast enough for millions of them.
template <class T, std::size_t N>
testing::AssertionResult has_bytes(const sn::array<T, N>& got,
                                   const std::type_identity_t<std::vector<T>>& expected) {
    const std::vector<T> found = got.to_host();
    if (found.size() != expected.size())
        return testing::AssertionFailure() << found.size() << " elements, not " << expected.size();
    const auto agree = [&](std::size_t first, std::size_t count) {
        return std::memcmp(static_cast<const void*>(&found[first]), &expected[first],
                           count * sizeof(T)) == 0;
    };
    if (found.empty() || agree(0, found.size())) return testing::AssertionSuccess();
    std::size_t at = 0;
    while (agree(at, 1)) ++at;
    return testing::AssertionFailure()
           << "element " << at << " of " << found.size() << " is "
           << testing::PrintToString(found[at]) << ", not " << testing::PrintToString(expected[at]);
}

inline const detail::policy& policy_of(const sn::context& ctx) {
    return ctx.state().parts.front()->tuned;
}

inline bool has_groups(const sn::context& ctx) {
    return policy_of(ctx).group_size == detail::tuning::gpu_group_size;
}

/// The elements in one tile of a scan, for elements of 4 or 8 bytes.
inline std::int64_t scan_tile(const sn::context& ctx, std::int64_t element_bytes = 4) {
    const detail::policy& tuned = policy_of(ctx);
    if (!has_groups(ctx)) return detail::tuning::cpu_least_scanned_run;
    if (!tuned.ptx) return 256 * detail::tuning::portable_scan_item_bytes / element_bytes;
    return tuned.scan_group_size *
           std::min<std::int64_t>(tuned.scan_item_bytes / element_bytes, 32);
}

inline std::int64_t sort_tile(const sn::context& ctx, std::int64_t element_bytes = 4) {
    const detail::policy& tuned = policy_of(ctx);
    if (!has_groups(ctx)) return detail::tuning::cpu_least_sorted_run;
    if (!tuned.ptx) return 256 * detail::tuning::portable_radix_item_bytes / element_bytes;
    return tuned.radix_group_size * (tuned.radix_item_bytes / element_bytes);
}

/// Sizes on both sides of so many tiles.
inline std::vector<std::size_t> sizes_round(std::int64_t tile,
                                            const std::vector<std::int64_t>& counts) {
    std::vector<std::size_t> sizes;
    for (const std::int64_t count : counts)
        for (const std::int64_t more : {-1, 0, 1})
            sizes.push_back(static_cast<std::size_t>(count * tile + more));
    return sizes;
}

/// Round a vector, a CPU's block and one tile. Some leave parts empty.
inline std::vector<std::size_t> small_sizes(std::int64_t tile) {
    std::vector<std::size_t> sizes = sizes_round(tile, {1});
    sizes.insert(sizes.end(), {0, 1, 2, 17});
    if (tile == detail::tuning::cpu_least_scanned_run)
        sizes.insert(sizes.end(), {15, 16, 1023, 1024, 1025});
    return sizes;
}

/// Round the levels of the look-back, the width of the group that sums the tiles, and the sizes
/// where a CPU's tiles start and stop growing.
inline std::vector<std::size_t> large_scan_sizes(const sn::context& ctx, std::int64_t tile) {
    if (policy_of(ctx).ptx) return sizes_round(tile, {2, 32, 33, 256, 1024, 1057});
    if (has_groups(ctx)) return sizes_round(tile, {2, 256, 513});
    const auto cores = static_cast<std::int64_t>(policy_of(ctx).compute_units);
    const std::int64_t runs = cores * detail::tuning::cpu_runs_per_core;
    return sizes_round(tile, {2, runs, runs * detail::tuning::cpu_longest_scanned_run / tile});
}

/// The GPU shape, whole and with groups too small for its tiles, and the CPU shape.
inline std::vector<sn::context> every_shape(layout parts) {
    return {shared_context(parts, {.shape = sn::kernel_shape::gpu}),
            shared_context(parts, {.shape = sn::kernel_shape::gpu, .max_group_size = 16}),
            shared_context(parts, {.shape = sn::kernel_shape::cpu})};
}

/// 0 to `count - 1`, from a sequence so long that its statement has 64-bit indices.
inline auto wide_positions(std::int64_t count) {
    constexpr std::int64_t far = std::int64_t{1} << 33;
    return sn::arange(2 * far)(sn::range(far, far + count)) - far;
}

}  // namespace sinter_test
