#pragma once

// What the rows of the parallel algorithms share.

#include <vector>

#include "harness/reduction.hpp"

#if BENCH_SINTER
#include "harness/device.hpp"
#endif

namespace bench::algorithm {

inline constexpr sizes full{.gpu = 1U << 26, .cpu = 1U << 25};
inline constexpr sizes medium{.gpu = 1U << 20, .cpu = 1U << 22};
inline constexpr sizes small{.gpu = 1U << 12, .cpu = 0};

/// For a row that has a target only on a GPU.
inline constexpr sizes full_on_gpu{.gpu = full.gpu, .cpu = medium.cpu};
inline constexpr sizes medium_on_gpu{.gpu = medium.gpu, .cpu = 0};

/// The row that calls `run(n, statement)`, unless the statement is absent.
template <class Run, class Statement>
row row_of(std::string name, std::string description, sizes size, double bytes, Run run,
           Statement statement) {
    row result{std::move(name), std::move(description), size, bytes, {}};
    if constexpr (!std::is_same_v<Statement, absent>) {
        result.run = [=](std::size_t n) { return run(n, statement); };
    }
    return result;
}

inline row resized(row original, const char* suffix, sizes size) {
    original.name += suffix;
    original.size = size;
    return original;
}

/// Host values whose `i`th is `value(i)`.
template <class T>
class generated {
public:
    template <class Value>
    generated(std::size_t n, const Value& value)
        : size_(n), values_(std::make_unique_for_overwrite<T[]>(n)) {
        in_parallel(n, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) values_[i] = value(i);
        });
    }

    [[nodiscard]] std::span<const T> span() const { return {values_.get(), size_}; }

private:
    std::size_t size_;
    std::unique_ptr<T[]> values_;
};

/// The peer's elements, in scratch memory.
template <class T, class Vector>
std::span<T> on_host(const Vector& source) {
    const std::span<T> host = scratch<T>(source.size());
    peer::download(source, host);
    return host;
}

/// Throws unless the first `count` elements of the peer's `actual` are right, and are `wanted`
/// many.
template <class T, class Vector, class Expected>
void check_first(const Vector& actual, std::size_t count, std::size_t wanted,
                 const Expected& expected) {
    check_near("the count", static_cast<double>(count), static_cast<double>(wanted), 0);
    check_all(on_host<T>(actual).first(count), expected);
}

/// `measure`, and Sinter's launches and allocations.
inline figures measure_and_count(const action& call, const action& check) {
    figures result = measure(call, check);
#if BENCH_SINTER
    result.merge(peer::counts_of(call));
#endif
    return result;
}

#if BENCH_SINTER
/// A CPU device's memory is the process's own, so its growth can be seen.
inline constexpr sizes in_host_memory{.gpu = 0, .cpu = full.cpu};

/// How far memory rises while `work(x)` runs on n random numbers, also in percent of their size.
/// Then `check` gets the numbers and `x`.
template <class Work, class Check>
figures memory_for(std::size_t n, const Work& work, const Check& check) {
    const peer::using_context scope{sn::context(std::vector{chosen_device()})};  // An empty pool.
    const auto host = random_data<std::uint32_t>(n, 0);
    auto x = peer::upload(host);
    // Compiling takes memory too. A smaller array does that, and leaves the pool little to reuse.
    auto warm_up = peer::upload(host.first(n / 8));
    work(warm_up);
    sn::finish();
    figures result = memory_growth([&] {
        work(x);
        sn::finish();
    });
    check(host, x);
    const double data_mib = static_cast<double>(n * sizeof(std::uint32_t)) / (1 << 20);
    result["percent_of_data"] = 100 * result["growth_mib"] / data_mib;
    return result;
}
#endif

}  // namespace bench::algorithm
