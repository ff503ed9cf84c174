#pragma once

// 256 bins over floats in [0, 1). Thrust and Boost.Compute have no histogram, so they add to the
// counts atomically.

#include <array>
#include <cstdint>

#include "harness/algorithm.hpp"

namespace bench::histogram {

using namespace algorithm;

constexpr int bins = 256;

#if BENCH_SINTER
using count = std::int64_t;
#else
using count = std::uint32_t;
#endif

#if BENCH_SINTER
const auto statement = [](auto& counts, const auto& x) {
    counts = sn::histogram(x, bins, 0.0F, 1.0F);
};
#elif BENCH_CUB
const auto statement = [](auto& counts, const auto& x) {
    peer::with_storage(x.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceHistogram::HistogramEven(storage, bytes, peer::raw(x), peer::raw(counts),
                                                   bins + 1, 0.0F, 1.0F, n);
    });
};
#elif BENCH_THRUST
struct add_one {
    count* counts;

    __device__ void operator()(float x) const {
        atomicAdd(counts + static_cast<int>(x * bins), 1U);
    }
};
const auto statement = [](auto& counts, const auto& x) {
    thrust::fill(thrust::cuda::par_nosync, counts.begin(), counts.end(), 0U);
    thrust::for_each(thrust::cuda::par_nosync, x.begin(), x.end(), add_one{peer::raw(counts)});
};
#elif BENCH_COMPUTE
const auto statement = [](compute::vector<count>& counts, const compute::vector<float>& x) {
    BOOST_COMPUTE_CLOSURE(void, add_one, (float value), (counts),
                          { atomic_inc(counts + (int)(value * 256)); });
    compute::fill(counts.begin(), counts.end(), 0U, peer::queue());
    compute::for_each(x.begin(), x.end(), add_one, peer::queue());
};
#else
const absent statement;
#endif

template <class Statement>
figures measure_counts(std::span<const float> host, const Statement& counting) {
    const auto x = peer::upload(host);
    auto counts = peer::upload<count>(scratch<count>(bins));
    const auto check = [&] {
        std::array<count, bins> wanted{};
        for (const float value : host) ++wanted[static_cast<std::uint32_t>(value * bins)];
        check_vector<count>(counts, bins, [&](std::size_t i) { return wanted[i]; });
    };
    return measure_and_count([&] { counting(counts, x); }, check);
}

const auto run_even = [](std::size_t n, const auto& counting) {
    return measure_counts(random_data<float>(n, 0), counting);
};

const auto run_skewed = [](std::size_t n, const auto& counting) {
    const auto x = random_data<float>(n, 0);
    const auto chance = random_data<float>(n, 1);
    const generated<float> skewed(
        n, [&](std::size_t i) { return chance[i] < 0.9F ? x[i] / bins : x[i]; });
    return measure_counts(skewed.span(), counting);
};

const row even =
    row_of("histogram/even", "histogram(x, 256, 0, 1)", full_on_gpu, 4, run_even, statement);

const workload rows{
    even,
    resized(even, "-medium", medium_on_gpu),
    resized(even, "-small", small),
    row_of("histogram/skewed", "the same, with 90% in one bin", full_on_gpu, 4, run_skewed,
           statement),
};

}  // namespace bench::histogram
