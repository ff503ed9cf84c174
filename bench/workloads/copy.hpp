#pragma once

// The fastest peer on either row gives the copy bandwidth that all other rows are set against.

#include "harness/elementwise.hpp"

namespace bench::copy {

struct formula {
    BENCH_FORMULA float operator()(float x, float) const { return x; }
};

#if BENCH_SINTER || BENCH_EIGEN
const auto statement = [](auto& z, const auto& x, const auto&) { z = x; };
#elif BENCH_OPENCL
const peer::by_hand statement("x");
#elif BENCH_OPENMP
const peer::apply<formula> statement;
#else
const absent statement;
#endif

#if BENCH_OPENCL
const auto runtime_copy = [](auto& z, const auto& x, const auto&) {
    peer::open_cl().queue.enqueueCopyBuffer(x.buffer, z.buffer, 0, 0, z.size * sizeof(float));
};
#elif BENCH_THRUST
const auto runtime_copy = [](auto& z, const auto& x, const auto&) {
    thrust::copy(thrust::cuda::par_nosync, x.begin(), x.end(), z.begin());
};
#else
const absent runtime_copy;
#endif

const workload rows{
    elementwise<float>("copy", "z = x", large, formula{}, statement, 8),
    elementwise<float>("copy/runtime", "the runtime's own copy", large, formula{}, runtime_copy, 8),
};

}  // namespace bench::copy
