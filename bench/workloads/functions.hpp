#pragma once

// Users' functions: the `math` row's formula whole, and a part of it.

#include "workloads/math.hpp"

#if BENCH_SINTER
namespace bench::functions {

SINTER_FUNCTION(float, whole, (float, x)(float, y), return sin(x) * exp(y) + log(x + 1) * sqrt(y););
SINTER_FUNCTION(float, successor, (float, x), return x + 1;);

const workload rows{
    elementwise<float>("function/whole", "the math row as one user's function", large,
                       math::formula{},
                       [](auto& z, const auto& x, const auto& y) { z = whole(x, y); }),
    elementwise<float>("function/within", "the math row, with x + 1 a user's function", large,
                       math::formula{},
                       [](auto& z, const auto& x, const auto& y) {
                           z = sin(x) * exp(y) + log(successor(x)) * sqrt(y);
                       }),
};

}  // namespace bench::functions
#endif
