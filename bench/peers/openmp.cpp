#define BENCH_OPENMP 1

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

#include "harness/measure.hpp"

namespace bench::peer {

template <class T>
struct vector {
    explicit vector(std::size_t n) : size(n), data(std::make_unique_for_overwrite<T[]>(n)) {}

    std::size_t size;
    std::unique_ptr<T[]> data;
};

/// Each thread first touches the pages that it will work on.
template <class T>
vector<T> upload(std::span<const T> host) {
    vector<T> result(host.size());
#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < host.size(); ++i) result.data[i] = host[i];
    return result;
}

template <class T>
void download(const vector<T>& source, std::span<T> host) {
    std::copy_n(source.data.get(), host.size(), host.data());
}

void wait() {}

/// The statement z[i] = Formula{}(x[i], y[i]).
template <class Formula>
struct apply {
    template <class Z, class X, class Y>
    void operator()(vector<Z>& z, const vector<X>& x, const vector<Y>& y) const {
        Z* const zs = z.data.get();
        const X* const xs = x.data.get();
        const Y* const ys = y.data.get();
        const std::size_t n = z.size;
#pragma omp parallel for simd schedule(static) firstprivate(zs, xs, ys)
        for (std::size_t i = 0; i < n; ++i) zs[i] = Formula{}(xs[i], ys[i]);
    }
};

/// The sum of Formula{}(x[i], y[i]).
template <class Formula>
struct sum {
    template <class T>
    auto operator()(const vector<T>& x, const vector<T>& y) const {
        const T* const xs = x.data.get();
        const T* const ys = y.data.get();
        const std::size_t n = x.size;
        decltype(Formula{}(T{}, T{})) total = 0;
#pragma omp parallel for simd schedule(static) firstprivate(xs, ys) reduction(+ : total)
        for (std::size_t i = 0; i < n; ++i) total += Formula{}(xs[i], ys[i]);
        return total;
    }
};

}  // namespace bench::peer

#include "workloads.hpp"
