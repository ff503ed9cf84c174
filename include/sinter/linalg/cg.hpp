#pragma once

#include <sinter/linalg/solver.hpp>

namespace sinter {

/// Solves `a * x = b` by conjugate gradients, starting from `x`. Both `a` and `m`, which stands for
/// its inverse, must be symmetric or Hermitian, and positive definite.
template <sparse_element T, std::size_t N, linear_operator<array<T, N>> Operator,
          linear_operator<array<T, N>> Preconditioner = no_preconditioner>
solver_result cg(const Operator& a, const std::type_identity_t<array<T, N>>& b, array<T, N>& x,
                 const solver_options& options = {}, const Preconditioner& m = {}) {
    const auto run = [&](array<T, N>& r, detail::solver_monitor& monitor) {
        array<T, N> p = zeros_like(r);
        array<T, N> q;
        array<T, N> z;
        scalar<detail::scalar_type<T>> rr;
        scalar<detail::scalar_type<T>> rho;
        const auto measure_residual = [&] {
            rho = rr = sum(abs2(r));
            if constexpr (!std::same_as<Preconditioner, no_preconditioner>)
                rho = sum(real(conj(r) * detail::preconditioned(m, r, z)));
        };
        const array<T, N>& descent = std::same_as<Preconditioner, no_preconditioner> ? r : z;

        fuse(measure_residual);
        auto previous_rho = rho;
        const auto iterate = [&] {
            detail::assign_and_apply(a, p, q, descent + (rho / previous_rho) * p);
            const auto alpha = detail::while_unsolved(monitor, rr, rho / sum(real(conj(p) * q)));
            detail::advance(monitor, x, alpha * p);
            r -= alpha * q;
            previous_rho = rho;
            measure_residual();
        };
        do fuse(iterate);
        while (monitor.goes_on(scalar<double>(rr)));
    };
    return detail::solve_in_runs(a, b, x, options, run);
}

}  // namespace sinter
