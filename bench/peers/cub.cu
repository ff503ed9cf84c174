// CUB's device-wide algorithms, on CUDA's first device. No timed call allocates or waits.

#define BENCH_CUB 1

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

#include "peers/cuda.hpp"

namespace bench::peer {

/// Device memory that stays from call to call, one for each `Owner`.
template <class T, class Owner>
thrust::device_vector<T>& kept(std::size_t n) {
    // Never destroyed: CUDA may be gone by then.
    static auto* const only = new thrust::device_vector<T>;
    if (only->size() != n) only->resize(n);
    return *only;
}

/// Runs `call(storage, bytes, n)`. It is asked how much storage it needs only when `n` changes.
template <class Call>
void with_storage(std::size_t n, const Call& call) {
    static std::size_t sized_for = 0;
    static std::size_t bytes = 0;
    if (sized_for != n) check_status(call(nullptr, bytes, static_cast<int>(n)));
    sized_for = n;
    check_status(call(raw(kept<char, Call>(bytes)), bytes, static_cast<int>(n)));
}

/// A copy that is valid until the next one of its type.
template <class T>
const thrust::device_vector<T>& spare_copy(const thrust::device_vector<T>& source) {
    auto& spare = kept<T, void>(source.size());
    peer::copy(spare, source);
    return spare;
}

/// The count that an algorithm leaves on the device. Only the check reads it.
struct device_count {
    static int* address() { return raw(kept<int, device_count>(1)); }

    explicit operator std::size_t() const {
        const int count = kept<int, device_count>(1)[0];
        return static_cast<std::size_t>(count);
    }
};

}  // namespace bench::peer

#include "algorithms.hpp"
