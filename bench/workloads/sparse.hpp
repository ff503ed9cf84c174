#pragma once

// Sparse products and conjugate gradients, in double. A row's size is its number of unknowns.

#if BENCH_SINTER || BENCH_VIENNACL || BENCH_EIGEN || BENCH_CUSPARSE

#include "harness/reduction.hpp"
#include "harness/sparse.hpp"

#if BENCH_VIENNACL
#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/cg.hpp>
#elif BENCH_EIGEN
#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>
#endif

namespace bench::sparse {

/// What a solver says that it did.
struct outcome {
    std::int64_t iterations;
    double residual;
};

#if BENCH_SINTER
inline sn::sparse_matrix<double> load(const host_matrix& a) {
    return {a.size(), a.size(), a.starts(), a.columns(), a.values()};
}
const auto multiply = [](const auto& a, const auto& x, auto& y) { y = a * x; };
const auto solve = [](const auto& a, const auto& b, auto& x, int iterations) {
    x = 0;
    const auto result = sn::cg(a, b, x, {.tolerance = 0, .max_iterations = iterations});
    return outcome{result.iterations, result.residual};
};
#elif BENCH_VIENNACL
inline viennacl::compressed_matrix<double> load(const host_matrix& a) {
    peer::use_chosen_device();
    viennacl::compressed_matrix<double> result;
    result.set(a.starts().data(), a.columns().data(), a.values().data(), a.size(), a.size(),
               a.entries());
    return result;
}
const auto multiply = [](const auto& a, const auto& x, auto& y) {
    y = viennacl::linalg::prod(a, x);
};
const auto solve = [](const auto& a, const auto& b, auto& x, int iterations) {
    const viennacl::linalg::cg_tag tag(0, static_cast<unsigned>(iterations));
    tag.iters(0);  // Its constructor leaves these unset.
    tag.error(0);
    x = viennacl::linalg::solve(a, b, tag);
    return outcome{tag.iters(), tag.error()};
};
#elif BENCH_EIGEN
using eigen_matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
inline eigen_matrix load(const host_matrix& a) {
    const auto n = static_cast<Eigen::Index>(a.size());
    return Eigen::Map<const eigen_matrix>(n, n, std::ssize(a.values()), a.starts().data(),
                                          a.columns().data(), a.values().data());
}
const auto multiply = [](const auto& a, const auto& x, auto& y) {
    y.matrix().noalias() = a * x.matrix();
};
const auto solve = [](const auto& a, const auto& b, auto& x, int iterations) {
    // Only with both triangles, by rows, does it use OpenMP.
    Eigen::ConjugateGradient<eigen_matrix, Eigen::Lower | Eigen::Upper,
                             Eigen::IdentityPreconditioner>
        solver(a);
    solver.setTolerance(0).setMaxIterations(iterations);
    const Eigen::VectorXd solution = solver.solve(b.matrix());
    x = solution.array();
    return outcome{solver.iterations(), solver.error()};
};
#elif BENCH_CUSPARSE
inline peer::csr_matrix load(const host_matrix& a) { return {a.starts(), a.columns(), a.values()}; }
const auto multiply = [](auto& a, const auto& x, auto& y) { a.multiply(x, y); };
#endif

using pattern = host_matrix (*)(std::size_t);

template <class Vector>
void check_product(const host_matrix& a, std::span<const double> x, const Vector& y) {
    const std::span<double> actual = scratch<double>(a.size());
    peer::download(y, actual);
    in_parallel(a.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const double wanted = a.row_times(i, x);
            check_near("a row's sum", actual[i], wanted, 1e-11 * (1 + std::abs(wanted)));
        }
    });
}

inline row product(const char* name, const char* description, sizes size, pattern make) {
    const auto run = [=](std::size_t n) {
        const host_matrix host = make(n);
        const auto host_x = random_data<double>(host.size(), 0);
        const auto x = peer::upload(host_x);
        auto y = peer::upload(host_x);
        auto a = load(host);
        const auto call = [&] { multiply(a, x, y); };
        figures result = measure(call, [&] { check_product(host, host_x, y); });
#if BENCH_SINTER
        result.merge(peer::counts_of(call));
#endif
        result["entries"] = static_cast<double>(host.entries());
        return result;
    };
    return {name, description, size, 0, run};
}

#if !BENCH_CUSPARSE
/// The residual must be the one reported, and orthogonal to x, as that of conjugate gradients is.
inline void check_iterate(const host_matrix& a, std::span<const double> b,
                          std::span<const double> x, double reported) {
    const auto dot = [&](const auto& u, const auto& v) {
        return host_sum(a.size(), [&](std::size_t i) { return u(i) * v(i); });
    };
    const auto b_at = [&](std::size_t i) { return b[i]; };
    const auto x_at = [&](std::size_t i) { return x[i]; };
    const auto r_at = [&](std::size_t i) { return b[i] - a.row_times(i, x); };
    const double residual = std::sqrt(dot(r_at, r_at) / dot(b_at, b_at));
    check_near("the residual", reported, residual, 1e-4 * residual + 1e-9);
    check_near("dot(x, r) / dot(x, b)", dot(x_at, r_at) / dot(x_at, b_at), 0, 1e-4);
}

/// The time of one iteration, with its share of the solver's set-up.
inline row gradients(const char* name, const char* description, sizes size, pattern make,
                     std::size_t most_iterations) {
    const auto run = [=](std::size_t n) {
        // More would reach the limit of the precision, where solvers may stop.
        const auto iterations =
            static_cast<int>(std::min(most_iterations, side_of_square(n) * 3 / 2));
        const host_matrix host = make(n);
        const auto host_b = random_data<double>(host.size(), 0);
        const auto b = peer::upload(host_b);
        auto x = peer::upload(host_b);
        const auto a = load(host);
        outcome done{};
        const auto call = [&] { done = solve(a, b, x, iterations); };
        figures result = measure(call, [&] {
            check_near("the iteration count", static_cast<double>(done.iterations), iterations, 0);
            const std::span<double> host_x = scratch<double>(host.size());
            peer::download(x, host_x);
            check_iterate(host, host_b, host_x, done.residual);
        });
#if BENCH_SINTER
        result.merge(peer::counts_of(call));
#endif
        for (auto& [figure, value] : result) value /= iterations;
        return result;
    };
    return {name, description, size, 0, run};
}

constexpr sizes large_grid{.gpu = 1U << 24, .cpu = 1U << 20};

const workload solver_rows{
    gradients("cg/poisson", "a CG iteration, 5-point Poisson", large_grid, poisson, 100),
    gradients("cg/distinct", "the same with distinct values", large_grid, diffusion, 100),
    gradients("cg/small", "a CG iteration, 5-point Poisson", everywhere(1U << 16), poisson, 384),
};
#endif

const workload product_rows {
    product("spmv/banded", "y = S * x, 5-point Poisson", {2560 * 2560, 1U << 21}, poisson),
#if !BENCH_VIENNACL
        product("spmv/banded-distinct", "y = S * x, a random band of 9", {3'500'000, 1U << 20},
                band_of_nine),
        product("spmv/elements", "y = S * x, hexahedra, 3 unknowns a node",
                {3 * 52 * 52 * 52, 3 * 36 * 36 * 36}, elements),
        product("spmv/unstructured", "y = S * x, 8 to 30 entries a row", {1'600'000, 1U << 19},
                unstructured),
        product("spmv/power-law", "y = S * x, rows and columns by a power law",
                {1U << 21, 1U << 19}, power_law),
#endif
};

#if BENCH_SINTER
/// From compressed rows on the host to the first product.
inline figures building(std::size_t n) {
    const host_matrix host = unstructured(n);
    const auto host_x = random_data<double>(n, 0);
    const auto x = peer::upload(host_x);
    auto y = peer::upload(host_x);
    return measure([&] { y = load(host) * x; }, [&] { check_product(host, host_x, y); });
}

constexpr const char* build_description = "sparse_matrix(CSR) * x, 8 to 30 entries a row";

const workload build_rows{
    {"spmv/build-small", build_description, everywhere(1U << 17), 0, building},
    {"spmv/build", build_description, everywhere(1U << 19), 0, building},
};
#endif

}  // namespace bench::sparse

#endif
