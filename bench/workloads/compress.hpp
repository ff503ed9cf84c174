#pragma once

// Stream compaction that keeps half of the elements. A statement returns how many it kept.

#include <cstdint>

#include "harness/algorithm.hpp"

namespace bench::compress {

using namespace algorithm;
using std::uint32_t;

constexpr uint32_t middle = 1U << 31;
constexpr float threshold = 0.5F;

struct below_middle {
    BENCH_FORMULA bool operator()(uint32_t x) const { return x < middle; }
};

struct above_threshold {
    BENCH_FORMULA bool operator()(float a) const { return a > threshold; }
};

struct multiply_add {
    BENCH_FORMULA float operator()(float a, float b, float c) const { return a * b + c; }
};

#if BENCH_SINTER
const auto plain = [](auto& z, const auto& x) {
    z = sn::compress(x, x < middle);
    return z.size();
};
const auto fused = [](auto& z, const auto& a, const auto& b, const auto& c) {
    z = sn::compress(a * b + c, a > threshold);
    return z.size();
};
#elif BENCH_CUB
const auto plain = [](auto& z, const auto& x) {
    peer::with_storage(x.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceSelect::If(storage, bytes, peer::raw(x), peer::raw(z),
                                     peer::device_count::address(), n, below_middle{});
    });
    return peer::device_count{};
};
const auto fused = [](auto& z, const auto& a, const auto& b, const auto& c) {
    peer::with_storage(a.size(), [&](void* storage, std::size_t& bytes, int n) {
        return cub::DeviceSelect::FlaggedIf(storage, bytes, peer::lazily(multiply_add{}, a, b, c),
                                            peer::raw(a), peer::raw(z),
                                            peer::device_count::address(), n, above_threshold{});
    });
    return peer::device_count{};
};
#elif BENCH_THRUST
const auto plain = [](auto& z, const auto& x) {
    return thrust::copy_if(x.begin(), x.end(), z.begin(), below_middle{}) - z.begin();
};
const auto fused = [](auto& z, const auto& a, const auto& b, const auto& c) {
    const auto values = peer::lazily(multiply_add{}, a, b, c);
    return thrust::copy_if(thrust::device, values, values + a.size(), a.begin(), z.begin(),
                           above_threshold{}) -
           z.begin();
};
#elif BENCH_COMPUTE
const auto plain = [](auto& z, const auto& x) {
    return compute::copy_if(x.begin(), x.end(), z.begin(), _1 < middle, peer::queue()) - z.begin();
};
const absent fused;
#elif BENCH_STD
const auto plain = [](auto& z, const auto& x) {
    return std::copy_if(x.begin(), x.end(), z.begin(), below_middle{}) - z.begin();
};
const absent fused;
#endif

/// Times `call`, which must leave in `z` each `value(i)` for which `keep(i)` holds.
template <class T, class Vector, class Call, class Value, class Keep>
figures measure_kept(const Vector& z, std::size_t n, Call call, Value value, Keep keep) {
    decltype(call()) count{};
    const auto check = [&] {
        const auto wanted = std::make_unique_for_overwrite<T[]>(n);
        std::size_t kept = 0;
        for (std::size_t i = 0; i < n; ++i) {  // A branch here would take several times as long.
            wanted[kept] = value(i);
            kept += keep(i) ? 1U : 0U;
        }
        check_first<T>(z, static_cast<std::size_t>(count), kept,
                       [&](std::size_t i) { return wanted[i]; });
    };
    return measure_and_count([&] { count = call(); }, check);
}

const auto run_plain = [](std::size_t n, const auto& statement) {
    const auto host = random_data<uint32_t>(n, 0);
    const auto x = peer::upload(host);
    auto z = peer::upload(host);
    return measure_kept<uint32_t>(
        z, n, [&] { return statement(z, x); }, [&](std::size_t i) { return host[i]; },
        [&](std::size_t i) { return below_middle{}(host[i]); });
};

const auto run_fused = [](std::size_t n, const auto& statement) {
    const auto host_a = random_data<float>(n, 0);
    const auto host_b = random_data<float>(n, 1);
    const auto host_c = random_data<float>(n, 2);
    const auto a = peer::upload(host_a);
    const auto b = peer::upload(host_b);
    const auto c = peer::upload(host_c);
    auto z = peer::upload(host_a);
    return measure_kept<float>(
        z, n, [&] { return statement(z, a, b, c); },
        [&](std::size_t i) { return multiply_add{}(host_a[i], host_b[i], host_c[i]); },
        [&](std::size_t i) { return above_threshold{}(host_a[i]); });
};

const row integers = row_of("compress/uint32", "compress(x, x < 2^31)", full, 6, run_plain, plain);

const workload rows{
    integers,
    resized(integers, "-medium", medium),
    resized(integers, "-small", small),
    row_of("compress/fused", "compress(a * b + c, a > 0.5)", full_on_gpu, 14, run_fused, fused),
};

}  // namespace bench::compress
