#pragma once

#include "harness/reduction.hpp"

namespace bench::dot {

inline double answer(std::span<const float> x, std::span<const float> y) {
    return host_sum(x.size(), [&](std::size_t i) { return double{x[i]} * y[i]; });
}

#if BENCH_SINTER
const auto statement = [](const auto& x, const auto& y) { return sn::dot(x, y).get(); };
#elif BENCH_OPENCL
const peer::sum_by_hand statement("x * y");
#elif BENCH_COMPUTE
const auto statement = [](const auto& x, const auto& y) {
    return compute::inner_product(x.begin(), x.end(), y.begin(), 0.0f, peer::queue());
};
#elif BENCH_VIENNACL
const auto statement = [](const auto& x, const auto& y) -> float {
    return viennacl::linalg::inner_prod(x, y);
};
#elif BENCH_EIGEN
const auto statement = [](const auto& x, const auto& y) { return (x * y).sum(); };
#elif BENCH_OPENMP
const peer::sum<std::multiplies<>> statement;
#elif BENCH_THRUST
const auto statement = [](const auto& x, const auto& y) {
    return thrust::inner_product(x.begin(), x.end(), y.begin(), 0.0f);
};
#endif

constexpr const char* description = "dot(x, y), read on the host";

const workload rows{
    reduction<float, 2>("dot", description, large, answer, statement),
    reduction<float, 2>("dot/small", description, everywhere(1 << 10), answer, statement, 0),
    reduction<float, 2>("dot/medium", description, everywhere(1 << 20), answer, statement, 0),
    reduction<float, 2>("dot/prime", description, everywhere(20'000'003), answer, statement),
};

}  // namespace bench::dot
