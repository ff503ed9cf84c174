#pragma once

// Rows of the form z = f(x, y), written against the peer that this program is built for.

#include <string>
#include <type_traits>
#include <utility>

#include "harness/data.hpp"
#include "harness/measure.hpp"
#include "harness/row.hpp"

/// Marks a formula, which checks every peer's result and is also what Thrust and OpenMP run.
#ifdef __CUDACC__
#define BENCH_FORMULA __host__ __device__
#else
#define BENCH_FORMULA
#endif

namespace bench {

/// The statement of a peer that sits a workload out.
struct absent {};

/// Throws unless each element of the peer's `actual` is `expected(i)`.
template <class T, class Vector, class Expected>
void check_vector(const Vector& actual, std::size_t n, const Expected& expected) {
    const std::span<T> host = scratch<T>(n);
    peer::download(actual, host);
    check_all(host, expected);
}

/// Times `statement(z, x, y)`, which must leave `formula(x[i], y[i])` in `z[i]`.
template <class Z, class X = Z, class Y = X, class Formula, class Statement>
figures measure_elementwise(std::size_t n, Formula formula, const Statement& statement) {
    const auto host_x = random_data<X>(n, 0);
    const auto host_y = random_data<Y>(n, 1);
    const auto x = peer::upload(host_x);
    const auto y = peer::upload(host_y);
    auto z = peer::upload(random_data<Z>(n, 2));  // Not what an earlier row left in that memory.

    const auto call = [&] { statement(z, x, y); };
    figures result = measure(call, [&] {
        check_vector<Z>(z, n, [&](std::size_t i) { return formula(host_x[i], host_y[i]); });
    });
#if BENCH_SINTER
    result.merge(peer::counts_of(call));
#endif
    return result;
}

template <class Z, class X = Z, class Y = X, class Formula, class Statement>
row elementwise(std::string name, std::string description, sizes size, Formula formula,
                Statement statement, double bytes = sizeof(Z) + sizeof(X) + sizeof(Y)) {
    row result{std::move(name), std::move(description), size, bytes, {}};
    if constexpr (!std::is_same_v<Statement, absent>) {
        result.run = [=](std::size_t n) {
            return measure_elementwise<Z, X, Y>(n, formula, statement);
        };
    }
    return result;
}

}  // namespace bench
