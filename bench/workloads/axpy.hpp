#pragma once

#include "harness/elementwise.hpp"

namespace bench::axpy {

struct formula {
    template <class T>
    BENCH_FORMULA T operator()(T x, T y) const {
        return x + 2 * y;
    }
};

#if BENCH_SINTER || BENCH_EIGEN
const auto statement = [](auto& z, const auto& x, const auto& y) { z = x + 2 * y; };
#elif BENCH_OPENCL
const peer::by_hand statement("x + 2 * y");
#elif BENCH_COMPUTE
const auto statement = [](auto& z, const auto& x, const auto& y) {
    peer::transform(z, x, y, _1 + 2 * _2);
};
#elif BENCH_VIENNACL
const auto statement = []<class T>(viennacl::vector<T>& z, const auto& x, const auto& y) {
    z = x + T{2} * y;
};
#else
const peer::apply<formula> statement;
#endif

const workload rows{
    elementwise<float>("axpy", "z = x + 2*y", large, formula{}, statement),
    elementwise<float>("axpy/small", "z = x + 2*y", everywhere(1 << 10), formula{}, statement, 0),
    elementwise<float>("axpy/prime", "z = x + 2*y", everywhere(20'000'003), formula{}, statement),
    elementwise<double>("axpy/double", "z = x + 2*y, double", {30'000'000, 10'000'000}, formula{},
                        statement),
};

}  // namespace bench::axpy
