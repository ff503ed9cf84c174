// Eigen evaluates element-wise expressions on one thread.

#define BENCH_EIGEN 1

#include <Eigen/Core>
#include <algorithm>
#include <span>

#include "harness/measure.hpp"

namespace bench::peer {

template <class T>
Eigen::ArrayX<T> upload(std::span<const T> host) {
    return Eigen::ArrayX<T>::Map(host.data(), std::ssize(host));
}

template <class T>
void download(const Eigen::ArrayX<T>& source, std::span<T> host) {
    std::copy_n(source.data(), host.size(), host.data());
}

void wait() {}

}  // namespace bench::peer

#include "workloads.hpp"
