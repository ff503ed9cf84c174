#pragma once

// Inclusive sums.

#include <cstdint>

#include "harness/algorithm.hpp"
#include "harness/grid.hpp"

namespace bench::scan {

using namespace algorithm;
using std::uint32_t;

struct product {
    BENCH_FORMULA float operator()(float x, float y) const { return x * y; }
};

#if BENCH_SINTER
const auto plain = [](auto& z, const auto& x) { z = sn::inclusive_scan(x); };
const auto fused = [](auto& z, const auto& x, const auto& y) { z = sn::inclusive_scan(x * y); };
#elif BENCH_CUB
const auto plain = [](auto& z, const auto& x) {
    peer::with_storage(x.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceScan::InclusiveSum(storage, bytes, peer::raw(x), peer::raw(z), n);
    });
};
const auto fused = [](auto& z, const auto& x, const auto& y) {
    peer::with_storage(x.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceScan::InclusiveSum(storage, bytes, peer::lazily(product{}, x, y),
                                             peer::raw(z), n);
    });
};
#elif BENCH_THRUST
const auto plain = [](auto& z, const auto& x) {
    thrust::inclusive_scan(thrust::cuda::par_nosync, x.begin(), x.end(), z.begin());
};
const auto fused = [](auto& z, const auto& x, const auto& y) {
    const auto products = peer::lazily(product{}, x, y);
    thrust::inclusive_scan(thrust::cuda::par_nosync, products, products + x.size(), z.begin());
};
#elif BENCH_COMPUTE
const auto plain = [](auto& z, const auto& x) {
    compute::inclusive_scan(x.begin(), x.end(), z.begin(), peer::queue());
};
const absent fused;
#elif BENCH_STD
const auto plain = [](auto& z, const auto& x) {
    std::inclusive_scan(x.begin(), x.end(), z.begin());
};
const absent fused;
#endif

/// Throws unless `sums` holds the running totals of lines of `x`. A line has `length` elements,
/// which lie `stride` apart. Each total is judged by the one before it, so all cores can check.
inline void check_sums(std::span<const uint32_t> x, std::span<uint32_t> sums, std::size_t length,
                       std::size_t stride) {
    check_all(sums, [&](std::size_t i) {
        return i / stride % length == 0 ? x[i] : sums[i - stride] + x[i];
    });
}

const auto run_plain = [](std::size_t n, const auto& statement) {
    const auto host = random_data<uint32_t>(n, 0);
    const auto x = peer::upload(host);
    auto z = peer::upload(host);
    return measure_and_count([&] { statement(z, x); },
                             [&] { check_sums(host, on_host<uint32_t>(z), n, 1); });
};

const auto run_fused = [](std::size_t n, const auto& statement) {
    const auto host_x = random_data<float>(n, 0);
    const auto host_y = random_data<float>(n, 1);
    const auto x = peer::upload(host_x);
    const auto y = peer::upload(host_y);
    auto z = peer::upload(host_x);
    const auto check = [&] {
        const auto sums = on_host<float>(z);
        double total = 0;
        for (std::size_t i = 0; i < n; ++i) {
            total += product{}(host_x[i], host_y[i]);
            check_near("a running total", sums[i], total, 1e-4 * total);
        }
    };
    return measure_and_count([&] { statement(z, x, y); }, check);
};

const row integers = row_of("scan/uint32", "inclusive_scan(x)", full, 8, run_plain, plain);

const workload rows{
    integers,
    resized(integers, "-medium", medium),
    resized(integers, "-small", small),
    row_of("scan/product", "inclusive_scan(x * y), float", full_on_gpu, 12, run_fused, fused),
};

#if BENCH_SINTER
template <int Axis>
figures along(std::size_t n) {
    const auto extents = grid::oblong(n);
    const auto host = random_data<uint32_t>(grid::size_of(extents), 0);
    const auto x = grid::upload(host, extents);
    auto z = grid::zeros<uint32_t>(extents);
    return measure_and_count(
        [&] { z = sn::inclusive_scan(x, sn::axis{Axis}); },
        [&] { check_sums(host, on_host<uint32_t>(z), extents[Axis], Axis == 0 ? extents[1] : 1); });
}

inline figures memory(std::size_t n) {
    std::vector<sn::vector<uint32_t>> results;  // Kept, so that their memory is counted.
    return memory_for(
        n, [&](auto& x) { results.push_back(sn::inclusive_scan(x)); },
        [&](auto host, const auto&) { check_sums(host, on_host<uint32_t>(results.back()), n, 1); });
}

const workload sinter_rows{
    {"scan/rows", "inclusive_scan(A, axis{1}), uint32", full_on_gpu, 8, along<1>},
    {"scan/columns", "inclusive_scan(A, axis{0}), uint32", full_on_gpu, 8, along<0>},
    {"scan/memory", "memory for inclusive_scan(x), with its result", in_host_memory, 0, memory},
};
#endif

}  // namespace bench::scan
