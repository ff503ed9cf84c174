#pragma once

#include <cmath>
#include <complex>
#include <vector>

#include <sinter/linalg/solver.hpp>

namespace sinter {

namespace detail {

/// Minimises the norm of `e1 - H * y` for a Hessenberg matrix that grows by columns, which Givens
/// rotations keep triangular.
template <class T>
class hessenberg_least_squares {
public:
    /// Returns the new squared residual, or NaN if the column depends on the others and is dropped.
    double add(std::vector<T> column, scalar_type<T> below) {
        using limits = std::numeric_limits<scalar_type<T>>;
        scalar_type<T> length = below;
        for (const T& entry : column) length = std::hypot(length, std::abs(entry));
        for (std::size_t i = 0; i != rotations_.size(); ++i)
            rotations_[i].apply(column[i], column[i + 1]);
        const scalar_type<T> pivot = std::hypot(std::abs(column.back()), below);
        if (!std::isgreater(pivot, limits::epsilon() * length)) return limits::quiet_NaN();

        rotations_.push_back({column.back() / pivot, below / pivot});
        column.back() = pivot;
        columns_.push_back(std::move(column));
        right_.emplace_back();
        rotations_.back().apply(right_[right_.size() - 2], right_.back());
        return std::norm(right_.back());
    }

    std::vector<T> solution() const {
        std::vector<T> y(right_.begin(), right_.end() - 1);
        for (std::size_t j = y.size(); j-- != 0;) {
            y[j] /= columns_[j][j];
            for (std::size_t i = 0; i != j; ++i) y[i] -= columns_[j][i] * y[j];
        }
        return y;
    }

private:
    struct rotation {
        T cosine;
        scalar_type<T> sine;

        void apply(T& upper, T& lower) const {
            T conjugate = cosine;
            if constexpr (!std::floating_point<T>) conjugate = std::conj(cosine);
            lower = cosine * lower - sine * std::exchange(upper, conjugate * upper + sine * lower);
        }
    };

    std::vector<std::vector<T>> columns_;
    std::vector<rotation> rotations_;
    std::vector<T> right_{T{1}};
};

/// Makes `w` orthogonal to the basis by modified Gram-Schmidt, and returns what it took away.
template <class T, std::size_t N>
std::vector<T> orthogonalize(array<T, N>& w, const std::vector<array<T, N>>& basis) {
    std::vector<scalar<T>> shares{dot(basis.front(), w)};
    for (std::size_t i = 1; i != basis.size(); ++i)
        fuse([&] {
            w -= shares.back() * basis[i - 1];
            shares.push_back(dot(basis[i], w));
        });
    w -= shares.back() * basis.back();
    return {shares.begin(), shares.end()};
}

}  // namespace detail

/// Solves `a * x = b` by Saad and Schultz's restarted GMRES, starting from `x`. `m` stands for the
/// inverse of `a`, and is applied on the right. `x` changes only at a restart and at the end.
template <sparse_element T, std::size_t N, linear_operator<array<T, N>> Operator,
          linear_operator<array<T, N>> Preconditioner = no_preconditioner>
solver_result gmres(const Operator& a, const std::type_identity_t<array<T, N>>& b, array<T, N>& x,
                    const solver_options& options = {}, const Preconditioner& m = {}) {
    const auto run = [&](array<T, N>& r, detail::solver_monitor& monitor) {
        std::vector<array<T, N>> basis(1, r);
        detail::hessenberg_least_squares<T> projected;
        array<T, N> z;
        while (true) {
            r = detail::applied(a, detail::preconditioned(m, basis.back(), z));
            std::vector<T> column = detail::orthogonalize(r, basis);
            const auto length = norm(r).get();
            if (!monitor.goes_on(projected.add(std::move(column), length))) break;
            if (std::ssize(basis) == options.restart) break;
            basis.emplace_back(r / length);
        }
        const std::vector<T> y = projected.solution();
        r.fill(T{});
        for (std::size_t i = 0; i != y.size(); ++i) r += y[i] * basis[i];
        detail::advance(monitor, x, detail::preconditioned(m, r, z));
    };
    return detail::solve_in_runs(a, b, x, options, run);
}

}  // namespace sinter
