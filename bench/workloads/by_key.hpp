#pragma once

// Sums of floats over runs of equal keys. A statement returns the number of runs.

#include <cstdint>
#include <vector>

#include "harness/algorithm.hpp"

namespace bench::by_key {

using namespace algorithm;

constexpr std::uint32_t mean_run = 16;

#if BENCH_SINTER
const auto statement = [](auto& groups, auto& sums, const auto& keys, const auto& values) {
    auto result = sn::reduce_by_key(keys, values);
    groups = std::move(result.first);
    sums = std::move(result.second);
    return groups.size();
};
#elif BENCH_CUB
const auto statement = [](auto& groups, auto& sums, const auto& keys, const auto& values) {
    peer::with_storage(keys.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceReduce::ReduceByKey(
            storage, bytes, peer::raw(keys), peer::raw(groups), peer::raw(values), peer::raw(sums),
            peer::device_count::address(), cuda::std::plus<>{}, n);
    });
    return peer::device_count{};
};
#elif BENCH_THRUST
const auto statement = [](auto& groups, auto& sums, const auto& keys, const auto& values) {
    const auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(),
                                            groups.begin(), sums.begin());
    return ends.first - groups.begin();
};
#elif BENCH_COMPUTE
const auto statement = [](auto& groups, auto& sums, const auto& keys, const auto& values) {
    const auto ends = compute::reduce_by_key(keys.begin(), keys.end(), values.begin(),
                                             groups.begin(), sums.begin(), peer::queue());
    return ends.first - groups.begin();
};
#else
const absent statement;
#endif

/// Keys 0, 1, 2..., each of which ends its run at any element with the same chance.
inline std::vector<int> random_runs(std::size_t n) {
    std::vector<int> keys(n);
    for (std::size_t i = 1; i < n; ++i) {
        keys[i] = keys[i - 1] + (random_value<std::uint32_t>(i) % mean_run == 0 ? 1 : 0);
    }
    return keys;
}

const auto run = [](std::size_t n, const auto& reducing) {
    const std::vector<int> host_keys = random_runs(n);
    const auto host_values = random_data<float>(n, 0);
    const auto runs = static_cast<std::size_t>(host_keys.back()) + 1;
    const auto keys = peer::upload<int>(host_keys);
    const auto values = peer::upload(host_values);
    // Room for any number of runs, as a caller who does not know it must give.
    auto groups = peer::upload<int>(host_keys);
    auto sums = peer::upload(host_values);

    decltype(reducing(groups, sums, keys, values)) count{};
    const auto check = [&] {
        std::vector<double> totals(runs);
        for (std::size_t i = 0; i < n; ++i) {
            totals[static_cast<std::size_t>(host_keys[i])] += host_values[i];
        }
        const auto found = static_cast<std::size_t>(count);
        check_first<int>(groups, found, runs, [](std::size_t i) { return i; });
        check_first<float>(sums, found, runs, [&](std::size_t i) { return totals[i]; });
    };
    return measure_and_count([&] { count = reducing(groups, sums, keys, values); }, check);
};

const row reduced = row_of("by-key/reduce", "reduce_by_key(int, float), runs of about 16",
                           full_on_gpu, 8 + 8.0 / mean_run, run, statement);

const workload rows{
    reduced,
    resized(reduced, "-medium", medium_on_gpu),
    resized(reduced, "-small", small),
};

}  // namespace bench::by_key
