#pragma once

#include "harness/elementwise.hpp"

namespace bench::temporary {

struct formula {
    float operator()(float x, float y) const { return (x + y) * 2; }
};

#if BENCH_SINTER || BENCH_VIENNACL || BENCH_EIGEN
const auto statement = []<class Vector>(Vector& z, const Vector& x, const Vector& y) {
    const Vector t = x + y;
    z = t * 2.0f;
};
#elif BENCH_COMPUTE
const auto statement = [](auto& z, const auto& x, const auto& y) {
    compute::vector<float> t(x.size(), peer::queue().get_context());
    peer::transform(t, x, y, _1 + _2);
    compute::transform(t.begin(), t.end(), z.begin(), _1 * 2, peer::queue());
};
#elif BENCH_THRUST
const auto statement = [](auto& z, const auto& x, const auto& y) {
    thrust::device_vector<float> t(x.size());
    peer::apply<cuda::std::plus<>>{}(t, x, y);
    thrust::transform(thrust::cuda::par_nosync, t.begin(), t.end(), z.begin(),
                      thrust::placeholders::_1 * 2.0f);
};
#else
const absent statement;
#endif

const workload rows{
    elementwise<float>("temporary", "vector t = x + y; z = t * 2", everywhere(1 << 20), formula{},
                       statement, 0),
};

}  // namespace bench::temporary
