#pragma once

// A European call with strike 1, rate 5% and volatility 30%, at the spot price x + 1/2 and with
// y + 1/4 years to run.

#include <cmath>

#include "harness/elementwise.hpp"

namespace bench::black_scholes {

struct formula {
    /// Of floats, or of Sinter's vectors.
    template <class T>
    BENCH_FORMULA auto operator()(const T& x, const T& y) const {
        using std::erfc, std::exp, std::log, std::sqrt;
        const auto spot = x + 0.5f;
        const auto years = y + 0.25f;
        const auto spread = 0.3f * sqrt(years);
        const auto d = (log(spot) + 0.095f * years) / spread;
        return 0.5f * (spot * erfc(-0.70710678f * d) -
                       exp(-0.05f * years) * erfc(-0.70710678f * (d - spread)));
    }
};

#if BENCH_SINTER
const auto statement = [](auto& z, const auto& x, const auto& y) { z = formula{}(x, y); };
#elif BENCH_OPENCL
const peer::by_hand statement(
    "({ const WIDE(Z) spot = x + 0.5f, years = y + 0.25f, spread = 0.3f * sqrt(years),"
    "                 d = (log(spot) + 0.095f * years) / spread;"
    "   0.5f * (spot * erfc(-0.70710678f * d) -"
    "           exp(-0.05f * years) * erfc(-0.70710678f * (d - spread))); })");
#elif BENCH_THRUST || BENCH_OPENMP
const peer::apply<formula> statement;
#else
const absent statement;
#endif

const workload rows{
    elementwise<float>("black-scholes", "the price of a call", {large.gpu, 1 << 23}, formula{},
                       statement),
};

}  // namespace bench::black_scholes
