#pragma once

#include <sinter/linalg/solver.hpp>

namespace sinter {

/// Solves `a * x = b` by van der Vorst's stabilised biconjugate gradients, starting from `x`. `m`
/// stands for the inverse of `a`, and is applied on the right.
template <sparse_element T, std::size_t N, linear_operator<array<T, N>> Operator,
          linear_operator<array<T, N>> Preconditioner = no_preconditioner>
solver_result bicgstab(const Operator& a, const std::type_identity_t<array<T, N>>& b,
                       array<T, N>& x, const solver_options& options = {},
                       const Preconditioner& m = {}) {
    const auto run = [&](array<T, N>& r, detail::solver_monitor& monitor) {
        const array<T, N> shadow = r;
        array<T, N> p = r;
        array<T, N> v;
        array<T, N> t;
        array<T, N> room_for_y;
        array<T, N> room_for_z;
        auto rr = sum(abs2(r));
        auto rho = dot(shadow, r);

        const auto iterate = [&] {
            const array<T, N>& y = detail::preconditioned(m, p, room_for_y);
            v = detail::applied(a, y);
            const auto sigma = dot(shadow, v);
            const auto alpha = detail::while_unsolved(monitor, rr, rho / sigma);
            r -= alpha * v;

            const array<T, N>& z = detail::preconditioned(m, r, room_for_z);
            t = detail::applied(a, z);
            const auto tt = sum(abs2(t));  // Zero if the first half has solved the system.
            const auto omega = where(islessequal(tt, 0), T{}, dot(t, r) / tt);
            detail::advance(monitor, x, alpha * y + omega * z);
            r -= omega * t;
            rr = sum(abs2(r));
            rho = dot(shadow, r);

            p = r + rho / (sigma * omega) * (p - omega * v);
        };
        do fuse(iterate);
        while (monitor.goes_on(scalar<double>(rr)));
    };
    return detail::solve_in_runs(a, b, x, options, run);
}

}  // namespace sinter
