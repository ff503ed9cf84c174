#pragma once

// Sums along one axis, left on the device.

#include "harness/grid.hpp"

#if BENCH_SINTER || BENCH_EIGEN || BENCH_OPENMP
namespace bench::grid::axis_sums {

/// The extents before the axis, along it and after it.
struct spans {
    std::size_t outer = 1, length = 1, inner = 1;
};

#if BENCH_SINTER
void statement(auto& z, const auto& x, std::size_t along, spans) {
    z = sn::sum(x, sn::axis{along});
}
#elif BENCH_EIGEN
void statement(auto& z, const auto& x, std::size_t, spans s) {
    if (s.inner == 1) {
        z = as_matrix(x, s.outer, s.length).rowwise().sum();
        return;
    }
    for (std::size_t i = 0; i < s.outer; ++i) {
        as_matrix(z, 1, s.inner, i * s.inner) =
            as_matrix(x, s.length, s.inner, i * s.length * s.inner).colwise().sum();
    }
}
#else
template <class T>
void statement(peer::vector<T>& z, const peer::vector<T>& x, std::size_t, spans s) {
    T* const zs = z.data.get();
    const T* const xs = x.data.get();
    if (s.inner == 1) {
#pragma omp parallel for schedule(static)
        for (std::size_t i = 0; i < s.outer; ++i) {
            T total = 0;
#pragma omp simd reduction(+ : total)
            for (std::size_t k = 0; k < s.length; ++k) total += xs[i * s.length + k];
            zs[i] = total;
        }
        return;
    }
    // Each thread adds rows, in memory order, into its own piece of the result.
    constexpr std::size_t piece = 2048;
#pragma omp parallel for collapse(2) schedule(static)
    for (std::size_t i = 0; i < s.outer; ++i) {
        for (std::size_t first = 0; first < s.inner; first += piece) {
            const std::size_t count = std::min(piece, s.inner - first);
            T* const totals = zs + i * s.inner + first;
            std::fill_n(totals, count, T{0});
            for (std::size_t k = 0; k < s.length; ++k) {
                const T* const line = xs + (i * s.length + k) * s.inner + first;
#pragma omp simd
                for (std::size_t j = 0; j < count; ++j) totals[j] += line[j];
            }
        }
    }
}
#endif

template <class T, auto ShapeFor, std::size_t Along>
figures run(std::size_t n) {
    const auto extents = ShapeFor(n);
    shape<std::tuple_size_v<decltype(extents)> - 1> kept{};
    spans s{.length = extents[Along]};
    for (std::size_t k = 0; k < kept.size(); ++k) {
        kept[k] = extents[k < Along ? k : k + 1];
        (k < Along ? s.outer : s.inner) *= kept[k];
    }
    const auto host = random_data<T>(size_of(extents), 0);
    const auto x = upload(host, extents);
    auto z = zeros<T>(kept);
    const auto expected = [&](std::size_t i) {
        const T* const first = &host[i / s.inner * s.length * s.inner + i % s.inner];
        double total = 0;
        for (std::size_t k = 0; k < s.length; ++k) total += double{first[k * s.inner]};
        return total;
    };
    return measure_into<T>(
        z, size_of(kept), [&] { statement(z, x, Along, s); }, expected, s.length);
}

const workload rows{
    {"grid/sum/rows", "sum(A, axis{1}), 4096 columns", large, 4, run<float, oblong, 1>},
    {"grid/sum/columns", "sum(A, axis{0}), 4096 columns", large, 4, run<float, oblong, 0>},
    {"grid/sum/tall-rows", "sum(A, axis{1}), 8 columns", large, 4.5, run<float, tall, 1>},
    {"grid/sum/tall-columns", "sum(A, axis{0}), 8 columns", large, 4, run<float, tall, 0>},
    {"grid/sum/wide-rows", "sum(A, axis{1}), 8 rows", large, 4, run<float, wide, 1>},
    {"grid/sum/wide-columns", "sum(A, axis{0}), 8 rows", large, 4.5, run<float, wide, 0>},
    {"grid/sum/cube-0", "sum(u, axis{0}), a cube", cubes, 4, run<float, cube, 0>},
    {"grid/sum/cube-1", "sum(u, axis{1}), a cube", cubes, 4, run<float, cube, 1>},
    {"grid/sum/cube-2", "sum(u, axis{2}), a cube", cubes, 4, run<float, cube, 2>},
    {"grid/sum/double", "sum(A, axis{0}), double", squares, 8, run<double, oblong, 0>},
};

}  // namespace bench::grid::axis_sums
#endif
