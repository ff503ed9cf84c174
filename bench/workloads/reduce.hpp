#pragma once

// Reductions of one vector, each read on the host.

#include <cstdint>

#include "harness/reduction.hpp"

namespace bench::reduce {

using floats = std::span<const float>;
using bytes = std::span<const std::uint8_t>;

inline double sum_of(floats x, floats) {
    return host_sum(x.size(), [&](std::size_t i) { return x[i]; });
}

inline std::int64_t sum_of_bytes(bytes x, bytes) {
    return static_cast<std::int64_t>(host_sum(x.size(), [&](std::size_t i) { return x[i]; }));
}

/// One number in which a mistake in any of the three would show.
inline double mean_plus_range(floats x, floats) {
    const auto [least, greatest] = std::ranges::minmax(x);
    return sum_of(x, x) / static_cast<double>(x.size()) + greatest - least;
}

inline std::int64_t argmax_of(floats x, floats) { return std::ranges::max_element(x) - x.begin(); }

inline double norm_of(floats x, floats) {
    return std::sqrt(host_sum(x.size(), [&](std::size_t i) { return double{x[i]} * x[i]; }));
}

inline double variance_of(floats x, floats) {
    const auto n = static_cast<double>(x.size());
    const double mean = sum_of(x, x) / n;
    return host_sum(x.size(), [&](std::size_t i) { return (x[i] - mean) * (x[i] - mean); }) / n;
}

#if BENCH_SINTER
const auto sum = [](const auto& x, const auto&) { return sn::sum(x).get(); };
const auto sum_bytes = sum;
const auto three = [](const auto& x, const auto&) {
    return sn::fuse([&] { return sn::mean(x) + sn::max(x) - sn::min(x); }).get();
};
const auto argmax = [](const auto& x, const auto&) { return sn::argmax(x).get(); };
const auto norm = [](const auto& x, const auto&) { return sn::norm(x).get(); };
const auto variance = [](const auto& x, const auto&) { return sn::variance(x).get(); };
#elif BENCH_OPENCL
const peer::sum_by_hand sum("x");
const absent sum_bytes, three, argmax, norm, variance;
#elif BENCH_COMPUTE
const auto sum = [](const auto& x, const auto&) {
    float total = 0;
    compute::reduce(x.begin(), x.end(), &total, peer::queue());
    return total;
};
const auto argmax = [](const auto& x, const auto&) {
    return compute::max_element(x.begin(), x.end(), peer::queue()) - x.begin();
};
const absent sum_bytes, three, norm, variance;
#elif BENCH_VIENNACL
const auto norm = [](const auto& x, const auto&) -> float { return viennacl::linalg::norm_2(x); };
const absent sum, sum_bytes, three, argmax, variance;
#elif BENCH_EIGEN
const auto sum = [](const auto& x, const auto&) { return x.sum(); };
const auto norm = [](const auto& x, const auto&) { return x.matrix().norm(); };
const absent sum_bytes, three, argmax, variance;
#elif BENCH_OPENMP
const peer::sum<decltype([](auto x, auto) { return x; })> sum;
const peer::sum<decltype([](auto x, auto) { return std::int64_t{x}; })> sum_bytes;
const absent three, argmax, norm, variance;
#elif BENCH_THRUST
const auto sum = [](const auto& x, const auto&) { return thrust::reduce(x.begin(), x.end()); };
const auto sum_bytes = [](const auto& x, const auto&) {
    return thrust::reduce(x.begin(), x.end(), std::int64_t{0});
};
const auto argmax = [](const auto& x, const auto&) {
    return thrust::max_element(x.begin(), x.end()) - x.begin();
};
const absent three, norm, variance;
#endif

const workload rows{
    reduction<float>("reduce/sum", "sum(x)", large, sum_of, sum),
    reduction<float>("reduce/three", "sum, min and max in one fuse", large, mean_plus_range, three),
    reduction<std::uint8_t>("reduce/uint8", "sum(x), uint8", large, sum_of_bytes, sum_bytes),
    reduction<float>("reduce/argmax", "argmax(x)", large, argmax_of, argmax),
    reduction<float>("reduce/norm", "norm(x)", large, norm_of, norm),
    reduction<float>("reduce/variance", "variance(x)", large, variance_of, variance),
};

}  // namespace bench::reduce
