#pragma once

// Rows that reduce vectors to one number, which the host reads at every call.

#include <mutex>

#include "harness/elementwise.hpp"

namespace bench {

/// The sum of `term(i)`, in double.
template <class Term>
double host_sum(std::size_t n, const Term& term) {
    std::mutex mutex;
    double total = 0;
    in_parallel(n, [&](std::size_t begin, std::size_t end) {
        double piece = 0;
        for (std::size_t i = begin; i < end; ++i) piece += static_cast<double>(term(i));
        const std::scoped_lock lock(mutex);
        total += piece;
    });
    return total;
}

inline void check_near(const char* what, double actual, double wanted, double tolerance) {
    if (!(std::abs(actual - wanted) <= tolerance)) {
        throw std::runtime_error(std::string(what) + " is " + std::to_string(actual) + ", not " +
                                 std::to_string(wanted));
    }
}

/// Some peers add floats one by one, so their error grows with the size. Sinter's must not.
inline double sum_tolerance([[maybe_unused]] std::size_t n) {
#if BENCH_SINTER
    return 1e-6;
#else
    return std::clamp(static_cast<double>(n) * 1e-8, 1e-5, 0.25);
#endif
}

/// Times `statement(x, y)`, which must return `answer(x, y)` of the same data on the host.
/// With one input, x and y are the same vector.
template <class T, std::size_t Inputs, class Answer, class Statement>
figures measure_reduction(std::size_t n, Answer answer, const Statement& statement) {
    const auto host_x = random_data<T>(n, 0);
    const auto host_y = random_data<T>(n, Inputs - 1);
    const auto run = [&](const auto& x, const auto& y) {
        decltype(answer(host_x, host_y)) value{};
        const auto call = [&] { value = static_cast<decltype(value)>(statement(x, y)); };
        figures result = measure(call, [&] {
            const auto wanted = static_cast<double>(answer(host_x, host_y));
            const double tolerance = std::is_integral_v<decltype(value)> ? 0 : sum_tolerance(n);
            check_near("the result", static_cast<double>(value), wanted, tolerance * wanted);
        });
#if BENCH_SINTER
        result.merge(peer::counts_of(call));
#endif
        return result;
    };
    const auto x = peer::upload(host_x);
    return Inputs == 1 ? run(x, x) : run(x, peer::upload(host_y));
}

template <class T, std::size_t Inputs = 1, class Answer, class Statement>
row reduction(std::string name, std::string description, sizes size, Answer answer,
              Statement statement, double bytes = Inputs * sizeof(T)) {
    row result{std::move(name), std::move(description), size, bytes, {}};
    if constexpr (!std::is_same_v<Statement, absent>) {
        result.run = [=](std::size_t n) {
            return measure_reduction<T, Inputs>(n, answer, statement);
        };
    }
    return result;
}

}  // namespace bench
