#pragma once

// Steps of the heat equation. `neighbor` writes every point and clamps at the edges; slices, and
// the peers, write the interior.

#include "harness/device.hpp"
#include "harness/grid.hpp"

#if BENCH_SINTER || BENCH_EIGEN || BENCH_OPENMP
namespace bench::grid::stencil {

enum class spelling { neighbor, slices };

constexpr float own = 0.25F;
constexpr float other = 0.125F;

#if BENCH_SINTER
template <spelling How>
void statement(sn::matrix<float>& z, const sn::matrix<float>& u, shape<2>) {
    if constexpr (How == spelling::neighbor) {
        z = own * u + other * (neighbor(u, {-1, 0}) + neighbor(u, {1, 0}) + neighbor(u, {0, -1}) +
                               neighbor(u, {0, 1}));
    } else {
        const sn::range lo(0, -2), in(1, -1), hi(2, sn::_);
        z(in, in) = own * u(in, in) + other * (u(lo, in) + u(hi, in) + u(in, lo) + u(in, hi));
    }
}

template <spelling How>
void statement(sn::array<float, 3>& z, const sn::array<float, 3>& u, shape<3>) {
    if constexpr (How == spelling::neighbor) {
        z = own * u +
            other * (neighbor(u, {-1, 0, 0}) + neighbor(u, {1, 0, 0}) + neighbor(u, {0, -1, 0}) +
                     neighbor(u, {0, 1, 0}) + neighbor(u, {0, 0, -1}) + neighbor(u, {0, 0, 1}));
    } else {
        const sn::range lo(0, -2), in(1, -1), hi(2, sn::_);
        z(in, in, in) =
            own * u(in, in, in) + other * (u(lo, in, in) + u(hi, in, in) + u(in, lo, in) +
                                           u(in, hi, in) + u(in, in, lo) + u(in, in, hi));
    }
}
#else
template <spelling How, std::size_t Rank>
void statement(auto& z, const auto& u, shape<Rank> extents) {
    const std::size_t n = extents[0], plane = n * n, margin = Rank - 2;
    const std::size_t planes = Rank == 3 ? n : 1;
#if BENCH_EIGEN
    const auto inner = static_cast<Eigen::Index>(n - 2);
    for (std::size_t p = margin; p < planes - margin; ++p) {
        const auto at = [&](std::size_t which, int i, int j) {
            return as_matrix(u, n, n, which * plane).block(i, j, inner, inner);
        };
        const auto around = at(p, 0, 1) + at(p, 2, 1) + at(p, 1, 0) + at(p, 1, 2);
        auto out = as_matrix(z, n, n, p * plane).block(1, 1, inner, inner);
        if constexpr (Rank == 3)
            out = own * at(p, 1, 1) + other * (around + at(p - 1, 1, 1) + at(p + 1, 1, 1));
        else
            out = own * at(p, 1, 1) + other * around;
    }
#else
    float* const zs = z.data.get();
    const float* const us = u.data.get();
#pragma omp parallel for collapse(2) schedule(static) firstprivate(zs, us)
    for (std::size_t p = margin; p < planes - margin; ++p) {
        for (std::size_t i = 1; i < n - 1; ++i) {
            const std::size_t line = p * plane + i * n;
#pragma omp simd
            for (std::size_t k = line + 1; k < line + n - 1; ++k) {
                float around = us[k - n] + us[k + n] + us[k - 1] + us[k + 1];
                if constexpr (Rank == 3) around += us[k - plane] + us[k + plane];
                zs[k] = own * us[k] + other * around;
            }
        }
    }
#endif
}
#endif

template <auto ShapeFor, spelling How>
figures run(std::size_t size) {
    const auto extents = ShapeFor(size);
    const auto host = random_data<float>(size_of(extents), 0);
    const auto u = upload(host, extents);
    auto z = zeros<float>(extents);
#if BENCH_SINTER
    constexpr bool writes_edges = How == spelling::neighbor;
#else
    constexpr bool writes_edges = false;
#endif
    const auto expected = [&](std::size_t i) {
        const std::size_t n = extents[0];
        float around = 0;
        for (std::size_t stride = 1, rest = i; stride < host.size(); stride *= n, rest /= n) {
            const bool first = rest % n == 0, last = rest % n == n - 1;
            if (!writes_edges && (first || last)) return 0.0F;
            around += host[first ? i : i - stride] + host[last ? i : i + stride];
        }
        return own * host[i] + other * around;
    };
    return measure_into<float>(
        z, host.size(), [&] { statement<How>(z, u, extents); }, expected);
}

const workload rows{
    {"grid/stencil/5", "5 points by neighbor", squares, 8, run<square, spelling::neighbor>},
    {"grid/stencil/5-slices", "5 points by slices", squares, 8, run<square, spelling::slices>},
    {"grid/stencil/7", "7 points by neighbor", cubes, 8, run<cube, spelling::neighbor>},
    {"grid/stencil/7-slices", "7 points by slices", cubes, 8, run<cube, spelling::slices>},
};

#if BENCH_SINTER
/// Also what a step in place exchanges, and on a CPU what memory it takes.
inline figures in_parts(std::size_t size) {
    constexpr std::size_t parts = 4;
    const sn::context devices(std::vector(parts, chosen_device()));
    const peer::using_context scope(devices);
    const shape<2> extents = square(size);
    const auto step_in_place = [&](sn::matrix<float>& u) {
        statement<spelling::neighbor>(u, u, u.shape());
        peer::wait();
    };
    sn::matrix<float> small(extents[0] / 8, extents[1]);
    step_in_place(small);  // A build takes memory too.

    auto u = upload(random_data<float>(size_of(extents), 0), extents);
    const auto before = devices.stats().bytes_exchanged;
    const double growth = memory_growth([&] { step_in_place(u); }).at("growth_mib");
    const auto exchanged = static_cast<double>(devices.stats().bytes_exchanged - before);
    const auto row_bytes = static_cast<double>(extents[1] * sizeof(float));

    figures result = run<square, spelling::neighbor>(size);
    result["rows_a_boundary"] = exchanged / row_bytes / (parts - 1);
    result["arrays_more"] = growth * (1 << 20) / row_bytes / static_cast<double>(extents[0]);
    return result;
}

inline figures convolution(std::size_t size) {
    const shape<2> extents = square(size);
    const std::size_t n = extents[0];
    const auto host = random_data<float>(n * n, 0);
    const auto u = upload(host, extents);
    auto z = zeros<float>(extents);
    const auto call = [&] { z = sn::convolve(u, {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}); };
    return measure_into<float>(z, n * n, call, [&](std::size_t at) {
        const std::size_t i = at / n, j = at % n;
        float total = 0, weight = 0;
        for (const std::size_t line : {std::min(i + 1, n - 1), i, i - (i != 0)})
            for (const std::size_t column : {std::min(j + 1, n - 1), j, j - (j != 0)})
                total += ++weight * host[line * n + column];
        return total;
    });
}

const workload own_rows{
    {"grid/stencil/4-parts", "5 points in four parts on one device", squares, 8, in_parts},
    {"grid/convolve", "convolve by 3 x 3", squares, 8, convolution},
};
#endif

}  // namespace bench::grid::stencil
#endif
