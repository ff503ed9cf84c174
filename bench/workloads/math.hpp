#pragma once

#include <cmath>

#include "harness/elementwise.hpp"

namespace bench::math {

struct formula {
    BENCH_FORMULA float operator()(float x, float y) const {
        return std::sin(x) * std::exp(y) + std::log(x + 1) * std::sqrt(y);
    }
};

#if BENCH_SINTER || BENCH_EIGEN
const auto statement = [](auto& z, const auto& x, const auto& y) {
    z = sin(x) * exp(y) + log(x + 1) * sqrt(y);
};
#elif BENCH_OPENCL
const peer::by_hand statement("sin(x) * exp(y) + log(x + 1) * sqrt(y)");
#elif BENCH_COMPUTE
const auto statement = [](auto& z, const auto& x, const auto& y) {
    using namespace compute::lambda;
    peer::transform(z, x, y, sin(_1) * exp(_2) + log(_1 + 1) * sqrt(_2));
};
#elif BENCH_VIENNACL
const auto statement = [](auto& z, const auto& x, const auto& y) {
    using namespace viennacl::linalg;
    z = viennacl::scalar_vector<float>(x.size(), 1);  // It cannot add a scalar to a vector.
    z += x;
    z = element_prod(element_log(z), element_sqrt(y));
    z += element_prod(element_sin(x), element_exp(y));
};
#else
const peer::apply<formula> statement;
#endif

const workload rows{
    elementwise<float>("math", "z = sin(x)*exp(y) + log(x+1)*sqrt(y)", large, formula{}, statement),
};

}  // namespace bench::math
