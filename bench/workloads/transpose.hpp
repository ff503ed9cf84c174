#pragma once

#include "harness/grid.hpp"

#if BENCH_SINTER || BENCH_EIGEN || BENCH_OPENMP
namespace bench::grid::transposition {

/// z = transpose(b), or a + transpose(b), where z has `extents`.
template <bool Adds>
void statement(auto& z, const auto& a, const auto& b, [[maybe_unused]] shape<2> extents) {
#if BENCH_SINTER
    if constexpr (Adds)
        z = a + sn::transpose(b);
    else
        z = sn::transpose(b);
#elif BENCH_EIGEN
    const auto [m, n] = extents;
    if constexpr (Adds)
        as_matrix(z, m, n) = as_matrix(a, m, n) + as_matrix(b, n, m).transpose();
    else
        as_matrix(z, m, n) = as_matrix(b, n, m).transpose();
#else
    const std::size_t m = extents[0], n = extents[1];
#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < m; ++i) {
        for (std::size_t j = 0; j < n; ++j)
            z.data[i * n + j] = Adds ? a.data[i * n + j] + b.data[j * m + i] : b.data[j * m + i];
    }
#endif
}

/// The two greatest primes that do not exceed the side of a square.
inline shape<2> primes(std::size_t n) {
    const auto prime_up_to = [](std::size_t value) {
        for (std::size_t factor = 2; factor * factor <= value; ++factor) {
            if (value % factor != 0) continue;
            --value;
            factor = 1;
        }
        return value;
    };
    const std::size_t first = prime_up_to(square(n)[0]);
    return {first, prime_up_to(first - 1)};
}

template <class T, auto ShapeFor, bool Adds = false>
figures run(std::size_t size) {
    const shape<2> source = ShapeFor(size);
    const std::size_t n = source[0], m = source[1];
    const auto host_a = random_data<T>(m * n, 0);
    const auto host_b = random_data<T>(m * n, 1);
    const auto a = upload(host_a, shape<2>{Adds ? m : 1, n});
    const auto b = upload(host_b, source);
    auto z = zeros<T>(shape<2>{m, n});
    // Made anew, which is quicker than a read that misses every cache.
    const auto start = static_cast<std::size_t>(host_b.data() - host_a.data());
    const auto expected = [&](std::size_t i) {
        return (Adds ? host_a[i] : 0) + random_value<T>(start + i % n * m + i / n);
    };
    const auto call = [&] { statement<Adds>(z, a, b, {m, n}); };
    return measure_into<T>(z, m * n, call, expected);
}

const workload rows{
    {"grid/transpose", "C = transpose(B)", large, 8, run<float, oblong>},
    {"grid/transpose/add", "C = A + transpose(B)", large, 12, run<float, oblong, true>},
    {"grid/transpose/primes", "transpose, prime extents", squares, 8, run<float, primes>},
    {"grid/transpose/double", "transpose, double", squares, 16, run<double, oblong>},
};

}  // namespace bench::grid::transposition
#endif
