// Thrust, whose algorithms are CUB's kernels, on CUDA's first device.

#define BENCH_THRUST 1

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>

#include <cuda/functional>

#include "peers/cuda.hpp"

namespace bench::peer {

/// The statement z[i] = Formula{}(x[i], y[i]). It does not wait, as the other peers do not; and
/// CUB takes its fastest kernels only when told that it may copy the arguments.
template <class Formula>
struct apply {
    template <class Z, class X, class Y>
    void operator()(Z& z, const X& x, const Y& y) const {
        thrust::transform(thrust::cuda::par_nosync, x.begin(), x.end(), y.begin(), z.begin(),
                          cuda::proclaim_copyable_arguments(Formula{}));
    }
};

}  // namespace bench::peer

#include "workloads.hpp"
