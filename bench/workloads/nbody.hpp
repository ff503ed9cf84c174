#pragma once

// Every body's pull on every other. A body is four floats: its position and its mass.

#include <cstring>

#include "harness/elementwise.hpp"

#if BENCH_SINTER || BENCH_OPENCL
namespace bench::nbody {

/// Checks the accelerations of a sample, since all would take the host minutes.
inline void check_sample(std::span<const float> bodies, std::span<const float> pulls) {
    const std::size_t n = bodies.size() / 4;
    for (std::size_t i = 0; i < n; i += n / 61 + 1) {
        for (std::size_t axis = 0; axis != 3; ++axis) {
            double sum = 0, size = 0;
            for (std::size_t j = 0; j != n; ++j) {
                const auto apart = [&](std::size_t k) {
                    return double{bodies[4 * j + k]} - bodies[4 * i + k];
                };
                const double squared =
                    apart(0) * apart(0) + apart(1) * apart(1) + apart(2) * apart(2) + 0.01;
                const double pull =
                    apart(axis) * bodies[4 * j + 3] / (squared * std::sqrt(squared));
                sum += pull;
                size += std::abs(pull);
            }
            if (!(std::abs(pulls[4 * i + axis] - sum) <= 1e-4 * size))
                throw std::runtime_error("body " + std::to_string(i) + " has a wrong acceleration");
        }
    }
}

#if BENCH_SINTER
SINTER_FUNCTION(
    sn::float4, pull, (sn::float4, own)(const sn::float4*, bodies), float3 sum = 0;
    for (int j = 0; j < bodies.size; ++j) {
        const float4 other = bodies[j];
        const float3 apart = other.xyz - own.xyz;
        const float near = rsqrt(dot(apart, apart) + 0.01f);
        sum += apart * (other.w * near * near * near);
    } return (float4)(sum, 0););

inline figures run(std::size_t n) {
    const auto host = random_data<float>(4 * n, 0);
    std::vector<sn::float4> each(n);
    std::memcpy(static_cast<void*>(each.data()), host.data(), host.size_bytes());
    const sn::vector<sn::float4> bodies(each);
    sn::vector<sn::float4> pulls(n);
    return measure([&] { pulls = pull(bodies, bodies); },
                   [&] {
                       pulls.to_host(each);
                       check_sample(host, {&each.front().x, 4 * n});
                   });
}
#else
constexpr const char* source = R"(
    kernel void run(global float4* restrict pulls, global const float4* restrict bodies, int n) {
        const float4 own = bodies[get_global_id(0)];
        float3 sum = 0;
        for (int j = 0; j < n; ++j) {
            const float4 other = bodies[j];
            const float3 apart = other.xyz - own.xyz;
            const float near = rsqrt(dot(apart, apart) + 0.01f);
            sum += apart * (other.w * near * near * near);
        }
        pulls[get_global_id(0)] = (float4)(sum, 0);
    }
)";

inline figures run(std::size_t n) {
    const auto host = random_data<float>(4 * n, 0);
    const auto bodies = peer::upload(host);
    const peer::vector<float> pulls(4 * n);
    cl::Kernel kernel = peer::build(source, "");
    kernel.setArg(0, pulls.buffer);
    kernel.setArg(1, bodies.buffer);
    kernel.setArg(2, static_cast<cl_int>(n));
    const std::size_t group = peer::open_cl().is_gpu ? peer::group_size : 64;
    return measure(
        [&] {
            peer::open_cl().queue.enqueueNDRangeKernel(kernel, cl::NullRange,
                                                       peer::round_up(n, group), group);
        },
        [&] {
            const std::span<float> result = scratch<float>(4 * n);
            peer::download(pulls, result);
            check_sample(host, result);
        });
}
#endif

const workload rows{
    {"nbody", "all pairs, by a user's function", {.gpu = 1U << 16, .cpu = 1U << 13}, 0, run}};

}  // namespace bench::nbody
#endif
