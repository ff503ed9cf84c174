#pragma once

// Rows on arrays with a shape. Sinter's arrays have it; the other peers get flat vectors.

#include <array>
#include <numeric>
#include <tuple>
#include <vector>

#include "harness/reduction.hpp"

#if BENCH_SINTER || BENCH_EIGEN || BENCH_OPENMP
namespace bench::grid {

template <std::size_t Rank>
using shape = std::array<std::size_t, Rank>;

template <std::size_t Rank>
std::size_t size_of(const shape<Rank>& extents) {
    return std::reduce(extents.begin(), extents.end(), std::size_t{1}, std::multiplies{});
}

// Shapes of about n elements.

inline shape<2> square(std::size_t n) {
    const auto side = static_cast<std::size_t>(std::lround(std::sqrt(n)));
    return {side, side};
}

inline shape<3> cube(std::size_t n) {
    const auto side = static_cast<std::size_t>(std::lround(std::cbrt(n)));
    return {side, side, side};
}

inline shape<2> oblong(std::size_t n) {
    const std::size_t columns = std::min<std::size_t>(4096, square(n)[0]);
    return {n / columns, columns};
}

inline shape<2> tall(std::size_t n) { return {n / 8, 8}; }
inline shape<2> wide(std::size_t n) { return {8, n / 8}; }

/// 512^3 and 256^3; 8192^2 and 4096^2.
inline constexpr sizes cubes{.gpu = 1U << 27, .cpu = 1U << 24};
inline constexpr sizes squares{.gpu = 1U << 26, .cpu = 1U << 24};

template <class T, std::size_t Rank>
auto upload(std::span<const T> host, const shape<Rank>& extents) {
#if BENCH_SINTER
    auto result = std::make_from_tuple<sn::array<T, Rank>>(extents);
    result.from_host(host.first(size_of(extents)));
    return result;
#else
    return peer::upload(host.first(size_of(extents)));
#endif
}

template <class T, std::size_t Rank>
auto zeros(const shape<Rank>& extents) {
#if BENCH_SINTER
    return std::make_from_tuple<sn::array<T, Rank>>(extents);
#else
    return upload<T>(scratch<T>(size_of(extents)), extents);
#endif
}

#if BENCH_EIGEN
template <class Vector>
auto as_matrix(Vector& flat, std::size_t rows, std::size_t columns, std::size_t offset = 0) {
    using plain = Eigen::Array<typename Vector::Scalar, -1, -1, Eigen::RowMajor>;
    return plain::Map(flat.data() + offset, static_cast<Eigen::Index>(rows),
                      static_cast<Eigen::Index>(columns));
}
#endif

/// Times `call`, which must leave `expected(i)` in each of the `n` elements of `z`. An element is a
/// sum of `terms` values, none negative, so its error is judged against its own size.
template <class T, class Array, class Expected>
figures measure_into(const Array& z, std::size_t n, const action& call, const Expected& expected,
                     std::size_t terms = 1) {
    const double tolerance = std::max(32.0 * double{std::numeric_limits<T>::epsilon()},
                                      terms == 1 ? 0 : sum_tolerance(terms));
    figures result = measure(call, [&] {
        const std::span<T> host = scratch<T>(n);
        peer::download(z, host);
        in_parallel(n, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                const auto wanted = static_cast<double>(expected(i));
                check_near("an element", static_cast<double>(host[i]), wanted, tolerance * wanted);
            }
        });
    });
#if BENCH_SINTER
    result.merge(peer::counts_of(call));
#endif
    return result;
}

}  // namespace bench::grid
#endif
