#pragma once

// Classical Runge-Kutta steps of many Lorenz systems, each with its own parameter r.

#include <array>
#include <vector>

#include "harness/reduction.hpp"

#if BENCH_SINTER || BENCH_OPENCL || BENCH_OPENMP
namespace bench::lorenz {

constexpr double sigma = 10;
constexpr double beta = 8.0 / 3;
constexpr double dt = 0.01;

/// T is a number, or one of Sinter's vectors.
template <class T>
[[gnu::always_inline]] inline std::array<T, 3> slope(const std::array<T, 3>& state, const T& r) {
    const auto& [x, y, z] = state;
    return {sigma * (y - x), r * x - y - x * z, x * y - beta * z};
}

template <class T>
[[gnu::always_inline]] inline void step(std::array<T, 3>& s, const T& r) {
    const auto ahead = [&](double h, const std::array<T, 3>& k) {
        return std::array<T, 3>{s[0] + h * k[0], s[1] + h * k[1], s[2] + h * k[2]};
    };
    const auto k1 = slope(s, r);
    const auto k2 = slope(ahead(dt / 2, k1), r);
    const auto k3 = slope(ahead(dt / 2, k2), r);
    const auto k4 = slope(ahead(dt, k3), r);
    for (std::size_t c = 0; c < 3; ++c) s[c] += dt / 6 * (k1[c] + 2 * (k2[c] + k3[c]) + k4[c]);
}

using vector = decltype(peer::upload(std::span<const double>()));
using state = std::array<vector, 3>;

#if BENCH_SINTER
template <int Steps>
struct fused {
    void operator()(state& s, const vector& r) const {
        sn::fuse([&] {
            for (int i = 0; i < Steps; ++i) step(s, r);
        });
    }
};

/// A stepper that outlives the `fuse` has its last stages stored; a local one does not.
template <int Steps, bool KeepsStepper>
struct through_odeint {
    using stepper = boost::numeric::odeint::runge_kutta4<state>;
    stepper kept;

    void operator()(state& s, const vector& r) {
        const auto system = [&](const state& at, state& rate, double) {
            const auto& [x, y, z] = at;
            rate[0] = sigma * (y - x);
            rate[1] = r * x - y - x * z;
            rate[2] = x * y - beta * z;
        };
        sn::fuse([&] {
            stepper local;
            for (int i = 0; i < Steps; ++i) (KeepsStepper ? kept : local).do_step(system, s, 0, dt);
        });
    }
};
#elif BENCH_OPENCL
constexpr const char* source = R"(
    #pragma OPENCL EXTENSION cl_khr_fp64 : enable
    #define SLOPE(k, x, y, z) \
        const T k##x_ = 10 * (y - x), k##y_ = r * x - y - x * z, k##z_ = x * y - 8.0 / 3 * z
    #define AHEAD(h, k) u = x + h * k##x_, v = y + h * k##y_, w = z + h * k##z_

    kernel void run(global T* restrict xs, global T* restrict ys, global T* restrict zs,
                    global const T* restrict rs) {
        const size_t i = get_global_id(0);
        const T r = rs[i];
        T x = xs[i], y = ys[i], z = zs[i], u, v, w;
        #pragma unroll
        for (int step = 0; step < STEPS; ++step) {
            SLOPE(a, x, y, z);
            AHEAD(0.005, a);
            SLOPE(b, u, v, w);
            AHEAD(0.005, b);
            SLOPE(c, u, v, w);
            AHEAD(0.01, c);
            SLOPE(d, u, v, w);
            x += 0.01 / 6 * (ax_ + 2 * (bx_ + cx_) + dx_);
            y += 0.01 / 6 * (ay_ + 2 * (by_ + cy_) + dy_);
            z += 0.01 / 6 * (az_ + 2 * (bz_ + cz_) + dz_);
        }
        xs[i] = x, ys[i] = y, zs[i] = z;
    }
)";

template <int Steps>
struct fused {
    bool is_gpu = peer::open_cl().is_gpu;
    cl::Kernel kernel = peer::build(
        source, (is_gpu ? "-DT=double2 -DSTEPS=" : "-DT=double8 -DSTEPS=") + std::to_string(Steps));

    void operator()(state& s, const vector& r) {
        for (cl_uint c = 0; c < 3; ++c) kernel.setArg(c, s[c].buffer);
        kernel.setArg(3, r.buffer);
        const std::size_t lanes = is_gpu ? 2 : 8;
        peer::open_cl().queue.enqueueNDRangeKernel(
            kernel, cl::NullRange, peer::round_up(r.size, lanes * peer::group_size) / lanes,
            peer::group_size);
    }
};
#elif BENCH_OPENMP
template <int Steps>
struct fused {
    void operator()(state& s, const vector& r) const {
        double* const xs = s[0].data.get();
        double* const ys = s[1].data.get();
        double* const zs = s[2].data.get();
        const double* const rs = r.data.get();
        const std::size_t n = r.size;
#pragma omp parallel for simd schedule(static) firstprivate(xs, ys, zs, rs)
        for (std::size_t i = 0; i < n; ++i) advance(xs[i], ys[i], zs[i], rs[i]);
    }

    // Apart from the loop, where GCC would give each lane an array and then not vectorise.
    [[gnu::flatten]] static void advance(double& x, double& y, double& z, double r) {
        std::array one{x, y, z};
#pragma GCC unroll 10
        for (int i = 0; i < Steps; ++i) step(one, r);
        x = one[0];
        y = one[1];
        z = one[2];
    }
};
#endif

template <int Steps, class Statement = fused<Steps>>
figures run(std::size_t n) {
    // In the chaotic range, so that no value decays into the slow subnormal numbers.
    std::vector<double> host_r(n);
    std::ranges::transform(random_data<double>(n, 3), host_r.begin(),
                           [](double u) { return 25 + 25 * u; });
    const std::array start{random_data<double>(n, 0), random_data<double>(n, 1),
                           random_data<double>(n, 2)};
    const vector r = peer::upload(std::span<const double>(host_r));
    state s{peer::upload(start[0]), peer::upload(start[1]), peer::upload(start[2])};

    Statement statement;
    const auto call = [&] { statement(s, r); };
    figures result = measure(call, [&] {
        const auto actual = scratch<double>(3 * n);
        for (std::size_t c = 0; c < 3; ++c) peer::download(s[c], actual.subspan(c * n, n));
        in_parallel(n, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                std::array wanted{start[0][i], start[1][i], start[2][i]};
                for (int k = 0; k < Steps; ++k) step(wanted, host_r[i]);
                for (std::size_t c = 0; c < 3; ++c) {
                    check_near("a coordinate", actual[c * n + i], wanted[c], 1e-12);
                }
            }
        });
    });
#if BENCH_SINTER
    result.merge(peer::counts_of(call));
#endif
    return result;
}

constexpr sizes ensemble{.gpu = 1 << 22, .cpu = 1 << 20};

const workload rows {
    {"lorenz", "one RK4 step, double, fused", ensemble, 7 * sizeof(double), run<1>},
        {"lorenz/small", "one RK4 step, double, fused", everywhere(1 << 14), 0, run<1>},
        {"lorenz/ten", "ten steps, fused", ensemble, 0, run<10>},
#if BENCH_SINTER
        {"lorenz/odeint", "ten steps of a local runge_kutta4", ensemble, 0,
         run<10, through_odeint<10, false>>},
        {"lorenz/odeint-kept", "ten steps of a lasting runge_kutta4", ensemble, 0,
         run<10, through_odeint<10, true>>},
#endif
};

}  // namespace bench::lorenz
#endif
