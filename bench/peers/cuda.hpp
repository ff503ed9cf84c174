#pragma once

// What the Thrust and CUB peers share.

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/zip_function.h>

#include <span>
#include <stdexcept>

#include "harness/measure.hpp"

namespace bench::peer {

inline void check_status(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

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

void wait() { check_status(cudaDeviceSynchronize()); }

template <class Vector>
auto* raw(Vector& vector) {
    return thrust::raw_pointer_cast(vector.data());
}

/// Does not wait.
template <class T>
void copy(thrust::device_vector<T>& target, const thrust::device_vector<T>& source) {
    check_status(cudaMemcpyAsync(raw(target), raw(source), source.size() * sizeof(T),
                                 cudaMemcpyDeviceToDevice));
}

/// An iterator over `formula(inputs[i]...)`, which is never stored.
template <class Formula, class... Vectors>
auto lazily(Formula formula, const Vectors&... inputs) {
    return thrust::make_transform_iterator(thrust::make_zip_iterator(raw(inputs)...),
                                           thrust::make_zip_function(formula));
}

}  // namespace bench::peer
