// Thrust, whose algorithms are CUB's kernels, on CUDA's first device.

#define BENCH_THRUST 1

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/inner_product.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include <cuda/functional>
#include <span>
#include <stdexcept>

#include "harness/measure.hpp"

namespace bench::peer {

template <class T>
void write(thrust::device_vector<T>& target, std::span<const T> host) {
    thrust::copy_n(host.data(), host.size(), target.begin());
}

template <class T>
thrust::device_vector<T> upload(std::span<const T> host) {
    thrust::device_vector<T> result(host.size());
    write(result, host);
    return result;
}

template <class T>
void download(const thrust::device_vector<T>& source, std::span<T> host) {
    thrust::copy(source.begin(), source.end(), host.data());
}

void wait() {
    if (const cudaError_t status = cudaDeviceSynchronize(); status != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(status));
    }
}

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
