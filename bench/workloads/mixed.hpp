#pragma once

// Types, formulas and sizes that nothing was tuned to.

#include <cstdint>

#include "harness/elementwise.hpp"

namespace bench::mixed {

using std::int16_t;

struct blend_formula {
    BENCH_FORMULA int16_t operator()(int16_t x, int16_t y) const {
        return static_cast<int16_t>((3 * x + y) >> 2);
    }
};

struct gain_formula {
    BENCH_FORMULA float operator()(int16_t x, float y) const {
        return x > 0 ? static_cast<float>(x) * y : y;
    }
};

#if BENCH_SINTER
const auto blend = [](auto& z, const auto& x, const auto& y) { z = (3 * x + y) >> 2; };
const auto gain = [](auto& z, const auto& x, const auto& y) { z = sn::where(x > 0, x * y, y); };
#elif BENCH_OPENCL
const peer::by_hand blend("AS(short, (3 * AS(int, x) + AS(int, y)) >> 2)");
const peer::by_hand gain("select(y, AS(float, x) * y, AS(int, x) > 0)");
#elif BENCH_THRUST || BENCH_OPENMP
const peer::apply<blend_formula> blend;
const peer::apply<gain_formula> gain;
#else
const absent blend;
const absent gain;
#endif

constexpr sizes size{.gpu = 77'777'777, .cpu = 23'456'789};

const workload rows{
    elementwise<int16_t>("mixed/int16", "z = (3*x + y) >> 2, int16", size, blend_formula{}, blend),
    elementwise<float, int16_t, float>("mixed/where", "z = where(x > 0, x*y, y), int16 x", size,
                                       gain_formula{}, gain),
};

}  // namespace bench::mixed
