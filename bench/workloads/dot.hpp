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
    // Its inner_product adds floats one by one, in a single work-item.
    float total = 0;
    const auto pairs = compute::make_zip_iterator(boost::make_tuple(x.begin(), y.begin()));
    compute::transform_reduce(pairs, pairs + static_cast<std::ptrdiff_t>(x.size()), &total,
                              compute::lambda::get<0>(_1) * compute::lambda::get<1>(_1),
                              compute::plus<float>(), peer::queue());
    return total;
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
