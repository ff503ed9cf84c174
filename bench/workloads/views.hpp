#pragma once

// Operands that are not whole arrays of the target's shape.

#include "harness/grid.hpp"

#if BENCH_SINTER || BENCH_EIGEN || BENCH_OPENMP
namespace bench::grid::views {

inline figures slice(std::size_t n) {
    const auto host = random_data<float>(n + 3, 0);
    const auto x = peer::upload(host);
    auto z = zeros<float>(shape<1>{n});
    const auto call = [&] {
#if BENCH_SINTER
        z = 2 * x(sn::range(3, sn::_));
#elif BENCH_EIGEN
        z = 2 * x.tail(z.size());
#else
#pragma omp parallel for simd schedule(static)
        for (std::size_t i = 0; i < n; ++i) z.data[i] = 2 * x.data[i + 3];
#endif
    };
    return measure_into<float>(z, n, call, [&](std::size_t i) { return 2 * host[i + 3]; });
}

inline figures broadcast(std::size_t size) {
    const shape<2> extents = oblong(size);
    const std::size_t m = extents[0], n = extents[1];
    const auto host = random_data<float>(m * n, 0);
    const auto host_row = random_data<float>(n, 1);
    const auto x = upload(host, extents);
    const auto y = peer::upload(host_row);
    auto z = zeros<float>(extents);
    const auto call = [&] {
#if BENCH_SINTER
        z = x + y;
#elif BENCH_EIGEN
        as_matrix(z, m, n) = as_matrix(x, m, n).rowwise() + y.transpose();
#else
#pragma omp parallel for schedule(static)
        for (std::size_t i = 0; i < m; ++i) {
#pragma omp simd
            for (std::size_t j = 0; j < n; ++j) z.data[i * n + j] = x.data[i * n + j] + y.data[j];
        }
#endif
    };
    return measure_into<float>(z, m * n, call,
                               [&](std::size_t i) { return host[i] + host_row[i % n]; });
}

/// Random indices into a table that stays in the caches.
constexpr std::size_t table_size = 1U << 16;

inline figures gather(std::size_t n) {
    const auto host = random_data<float>(table_size, 0);
    const auto host_indices = random_data<std::uint16_t>(n, 0);
    const auto table = peer::upload(host);
    const auto indices = peer::upload(host_indices);
    auto z = zeros<float>(shape<1>{n});
    const auto call = [&] {
#if BENCH_SINTER
        z = table[indices];
#elif BENCH_EIGEN
        for (Eigen::Index i = 0; i < z.size(); ++i) z[i] = table[indices[i]];
#else
#pragma omp parallel for schedule(static)
        for (std::size_t i = 0; i < n; ++i) z.data[i] = table.data[indices.data[i]];
#endif
    };
    return measure_into<float>(z, n, call, [&](std::size_t i) { return host[host_indices[i]]; });
}

inline figures scatter_add(std::size_t n) {
    const auto host = random_data<float>(n, 0);
    const auto host_indices = random_data<std::uint16_t>(n, 0);
    std::vector<double> totals(table_size);
    for (std::size_t i = 0; i < n; ++i) totals[host_indices[i]] += double{host[i]};
    const auto x = peer::upload(host);
    const auto indices = peer::upload(host_indices);
    auto z = zeros<float>(shape<1>{table_size});
    const auto call = [&] {
#if BENCH_SINTER
        sn::scatter_add(z, indices, x);
#elif BENCH_EIGEN
        for (Eigen::Index i = 0; i < x.size(); ++i) z[indices[i]] += x[i];
#else
#pragma omp parallel for schedule(static)
        for (std::size_t i = 0; i < n; ++i) {
#pragma omp atomic
            z.data[indices.data[i]] += x.data[i];
        }
#endif
    };
    return measure_into<float>(z, table_size, call, [&](std::size_t i) { return totals[i]; });
}

constexpr sizes scattered{.gpu = 1U << 24, .cpu = 1U << 22};

const workload rows{
    {"grid/slice", "z = 2 * x(range(3, _))", large, 8, slice},
    {"grid/broadcast", "C = A + row", large, 8, broadcast},
    {"grid/gather", "z = table[i], 65,536 floats", squares, 6, gather},
    {"grid/scatter-add", "scatter_add into 65,536 floats", scattered, 6, scatter_add},
};

}  // namespace bench::grid::views
#endif
