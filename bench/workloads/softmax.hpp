#pragma once

#include <vector>

#include "harness/grid.hpp"

#if BENCH_SINTER || BENCH_EIGEN || BENCH_OPENMP
namespace bench::grid::softmax {

void statement(auto& z, const auto& x, [[maybe_unused]] shape<2> extents) {
#if BENCH_SINTER
    const auto e = sn::exp(x - sn::max(x, sn::axis{1}, sn::keepdims));
    z = e / sn::sum(e, sn::axis{1}, sn::keepdims);
#elif BENCH_EIGEN
    const auto [m, n] = extents;
    for (std::size_t i = 0; i < m; ++i) {
        const auto in = as_matrix(x, 1, n, i * n);
        auto out = as_matrix(z, 1, n, i * n);
        out = (in - in.maxCoeff()).exp();
        out /= out.sum();
    }
#else
    const std::size_t m = extents[0], n = extents[1];
#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < m; ++i) {
        const float* const in = &x.data[i * n];
        float* const out = &z.data[i * n];
        float greatest = in[0];
#pragma omp simd reduction(max : greatest)
        for (std::size_t j = 0; j < n; ++j) greatest = std::max(greatest, in[j]);
        float total = 0;
#pragma omp simd reduction(+ : total)
        for (std::size_t j = 0; j < n; ++j) total += out[j] = std::exp(in[j] - greatest);
#pragma omp simd
        for (std::size_t j = 0; j < n; ++j) out[j] /= total;
    }
#endif
}

inline figures run(std::size_t size) {
    const shape<2> extents = oblong(size);
    const std::size_t n = extents[1];
    const auto host = random_data<float>(size_of(extents), 0);
    std::vector<double> totals(extents[0]);
    in_parallel(totals.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            for (const float value : host.subspan(i * n, n)) totals[i] += double{std::exp(value)};
    });
    const auto x = upload(host, extents);
    auto z = zeros<float>(extents);
    const auto expected = [&](std::size_t i) { return double{std::exp(host[i])} / totals[i / n]; };
    return measure_into<float>(
        z, host.size(), [&] { statement(z, x, extents); }, expected, n);
}

const workload rows{{"grid/softmax", "softmax of rows of 4096", large, 8, run}};

}  // namespace bench::grid::softmax
#endif
