#pragma once

// Sorts. A sort in place needs unsorted data at each call, so a statement copies its input first.

#include <atomic>
#include <cstdint>
#include <functional>

#include "harness/algorithm.hpp"

namespace bench::sort {

using namespace algorithm;
using std::uint32_t;
using std::uint64_t;

struct by_low_half {
    BENCH_FORMULA bool operator()(uint32_t a, uint32_t b) const {
        return (a & 0xffffU) < (b & 0xffffU);
    }
};

#if BENCH_SINTER
const auto plain = [](auto& z, const auto& x) {
    z = x;
    sn::sort(z);
};
const auto pairs = [](auto& keys, auto& values, const auto& x, const auto& y) {
    keys = x;
    values = y;
    sn::sort_by_key(keys, values);
};
const auto compared = [](auto& z, const auto& x) {
    z = x;
    sn::sort(z, [](const auto& a, const auto& b) { return (a & 0xffffU) < (b & 0xffffU); });
};
const absent out_of_place;
#elif BENCH_CUB
const auto out_of_place = [](auto& z, const auto& x) {
    peer::with_storage(x.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceRadixSort::SortKeys(storage, bytes, peer::raw(x), peer::raw(z), n);
    });
};
const auto plain = [](auto& z, const auto& x) { out_of_place(z, peer::spare_copy(x)); };
const auto pairs = [](auto& keys, auto& values, const auto& x, const auto& y) {
    const uint64_t* const fresh_keys = peer::raw(peer::spare_copy(x));
    const uint32_t* const fresh_values = peer::raw(peer::spare_copy(y));
    peer::with_storage(x.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceRadixSort::SortPairs(storage, bytes, fresh_keys, peer::raw(keys),
                                               fresh_values, peer::raw(values), n);
    });
};
const auto compared = [](auto& z, const auto& x) {
    peer::copy(z, x);
    peer::with_storage(x.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceMergeSort::StableSortKeys(storage, bytes, peer::raw(z), n, by_low_half{});
    });
};
#elif BENCH_THRUST
const auto plain = [](auto& z, const auto& x) {
    peer::copy(z, x);
    thrust::stable_sort(thrust::cuda::par_nosync, z.begin(), z.end());
};
const auto pairs = [](auto& keys, auto& values, const auto& x, const auto& y) {
    peer::copy(keys, x);
    peer::copy(values, y);
    thrust::stable_sort_by_key(thrust::cuda::par_nosync, keys.begin(), keys.end(), values.begin());
};
const absent out_of_place, compared;
#elif BENCH_COMPUTE
const auto plain = [](auto& z, const auto& x) {
    static const bool on_cpu = !chosen_device().is_gpu();
    if (x.size() > medium.cpu && on_cpu) throw skipped{"it takes seconds a call"};
    compute::copy(x.begin(), x.end(), z.begin(), peer::queue());
    compute::sort(z.begin(), z.end(), peer::queue());
};
const auto pairs = [](auto& keys, auto& values, const auto& x, const auto& y) {
    compute::copy(x.begin(), x.end(), keys.begin(), peer::queue());
    compute::copy(y.begin(), y.end(), values.begin(), peer::queue());
    compute::stable_sort_by_key(keys.begin(), keys.end(), values.begin(), peer::queue());
};
const absent out_of_place, compared;
#elif BENCH_GNU_PARALLEL
const auto plain = [](auto& z, const auto& x) {
    peer::copy(z, x);
    __gnu_parallel::sort(z.begin(), z.end());
};
const absent out_of_place, pairs, compared;
#else
const absent plain, out_of_place, pairs, compared;
#endif

/// Throws if `wrong(i)` for any i from `first` up to `n`.
template <class Wrong>
void check_none(const char* what, std::size_t first, std::size_t n, const Wrong& wrong) {
    in_parallel(n, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = std::max(first, begin); i < end; ++i) {
            if (wrong(i)) throw std::runtime_error("element " + std::to_string(i) + " is " + what);
        }
    });
}

/// The same for every order of the same values.
template <class T>
uint64_t checksum(std::span<const T> values) {
    std::atomic<uint64_t> total = 0;
    in_parallel(values.size(), [&](std::size_t begin, std::size_t end) {
        uint64_t piece = 0;
        for (std::size_t i = begin; i < end; ++i) piece += random_value<uint64_t>(values[i]);
        total += piece;
    });
    return total;
}

template <class T, class Less = std::less<>>
void check_sorted(std::span<const T> input, std::span<const T> sorted, Less less = {}) {
    check_none("out of order", 1, sorted.size(),
               [&](std::size_t i) { return less(sorted[i], sorted[i - 1]); });
    if (checksum(input) != checksum(sorted)) throw std::runtime_error("the values have changed");
}

/// Throws unless `order` sorts `keys` stably. Pairs of key and position that rise strictly cannot
/// repeat a position, so `order` is then a permutation too.
template <class Key, class Position>
void check_order(std::span<const Key> keys, std::span<Position> order) {
    const auto entry = [&](std::size_t i) {
        const auto position = static_cast<std::size_t>(order[i]);
        return std::pair(keys[position], position);
    };
    check_none("no position", 0, keys.size(),
               [&](std::size_t i) { return static_cast<std::size_t>(order[i]) >= keys.size(); });
    check_none("out of order", 1, keys.size(),
               [&](std::size_t i) { return entry(i) <= entry(i - 1); });
}

template <class Less>
struct run_keys {
    template <class Statement>
    figures operator()(std::size_t n, const Statement& statement) const {
        const auto host = random_data<uint32_t>(n, 0);
        const auto x = peer::upload(host);
        auto z = peer::upload(host);
        return measure_and_count(
            [&] { statement(z, x); },
            [&] { check_sorted<uint32_t>(host, on_host<uint32_t>(z), Less{}); });
    }
};

/// The keys take all 64 bits, and most have an equal. The values are their first positions.
const auto run_pairs = [](std::size_t n, const auto& statement) {
    const generated<uint64_t> host_keys(
        n, [&](std::size_t i) { return random_value<uint64_t>(random_value<uint64_t>(i) % n); });
    const generated<uint32_t> positions(n, [](std::size_t i) { return static_cast<uint32_t>(i); });
    const auto x = peer::upload(host_keys.span());
    const auto y = peer::upload(positions.span());
    auto keys = peer::upload(host_keys.span());
    auto values = peer::upload(positions.span());
    const auto check = [&] {
        check_sorted<uint64_t>(host_keys.span(), on_host<uint64_t>(keys));
        check_order(host_keys.span(), on_host<uint32_t>(values));
    };
    return measure_and_count([&] { statement(keys, values, x, y); }, check);
};

const run_keys<std::less<>> run_plain;
const row integers = row_of("sort/uint32", "z = x; sort(z)", full, 0, run_plain, plain);

const workload rows{
    integers,
    resized(integers, "-medium", medium),
    resized(integers, "-small", small),
    row_of("sort/out-of-place", "the keys of sort/uint32, with no copy", {full.gpu, 0}, 0,
           run_plain, out_of_place),
    row_of("sort/pairs", "copies, sort_by_key(uint64, uint32)", {full.gpu, 1U << 20}, 0, run_pairs,
           pairs),
    row_of("sort/comparator", "z = x; sort(z, by the low 16 bits)", {1U << 24, 1U << 20}, 0,
           run_keys<by_low_half>{}, compared),
};

#if BENCH_SINTER
inline figures argsort(std::size_t n) {
    const auto host = random_data<float>(n, 0);
    const auto x = peer::upload(host);
    sn::vector<std::int64_t> order;
    return measure_and_count([&] { order = sn::argsort(x); },
                             [&] { check_order(host, on_host<std::int64_t>(order)); });
}

inline figures memory(std::size_t n) {
    return memory_for(
        n, [](auto& x) { sn::sort(x); },
        [](auto host, const auto& x) { check_sorted<uint32_t>(host, on_host<uint32_t>(x)); });
}

const workload sinter_rows{
    {"sort/argsort", "argsort(x), float", {10'000'019, 1'000'003}, 0, argsort},
    {"sort/memory", "memory for sort(x), uint32", in_host_memory, 0, memory},
};
#endif

}  // namespace bench::sort
