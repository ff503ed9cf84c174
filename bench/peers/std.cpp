// The standard library: one thread, but for libstdc++'s parallel sort.

#define BENCH_STD 1

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#if defined(_OPENMP) && defined(__GLIBCXX__)
#define BENCH_GNU_PARALLEL 1
#include <parallel/algorithm>
#endif

#include "harness/measure.hpp"

namespace bench::peer {

template <class T>
std::vector<T> upload(std::span<const T> host) {
    return {host.begin(), host.end()};
}

template <class T>
void download(const std::vector<T>& source, std::span<T> host) {
    std::ranges::copy(source, host.begin());
}

void wait() {}

template <class T>
void copy(std::vector<T>& target, const std::vector<T>& source) {
#pragma omp parallel for schedule(static)
    for (std::size_t i = 0; i < source.size(); ++i) target[i] = source[i];
}

}  // namespace bench::peer

#include "algorithms.hpp"
