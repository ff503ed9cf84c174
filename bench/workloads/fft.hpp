#pragma once

// Forward transforms out of place, beside VkFFT called directly with its own defaults.

#if BENCH_VKFFT && (BENCH_SINTER || BENCH_OPENCL)
#include <complex>
#include <numbers>

#include "harness/reduction.hpp"

#if BENCH_SINTER
#include <sinter/linalg/fft.hpp>
#else
#define VKFFT_BACKEND 3
#include <vkFFT.h>
#endif

namespace bench::fourier {

using complex = std::complex<float>;

#if BENCH_OPENCL
class direct_plan {
public:
    direct_plan(std::size_t rows, std::size_t columns, bool is_real, cl_mem input, cl_mem output)
        : input_(input), output_(output) {
        VkFFTConfiguration wanted{};
        wanted.device = &peer::open_cl().device();
        wanted.context = &peer::open_cl().context();
        wanted.FFTdim = rows == 1 ? 1 : 2;
        wanted.size[0] = columns;
        wanted.size[1] = rows;
        wanted.performR2C = is_real;
        wanted.makeForwardPlanOnly = 1;
        wanted.isInputFormatted = 1;
        wanted.inputBufferStride[0] = columns;
        wanted.inputBuffer = &input_;
        wanted.buffer = &output_;
        check(initializeVkFFT(&application_, wanted));
    }
    direct_plan(const direct_plan&) = delete;
    direct_plan& operator=(const direct_plan&) = delete;
    ~direct_plan() { deleteVkFFT(&application_); }

    void operator()() {
        VkFFTLaunchParams launch{};
        launch.commandQueue = &peer::open_cl().queue();
        check(VkFFTAppend(&application_, -1, &launch));
    }

private:
    static void check(VkFFTResult result) {
        if (result != VKFFT_SUCCESS)
            throw std::runtime_error("VkFFT error " + std::to_string(result));
    }

    cl_mem input_;
    cl_mem output_;
    VkFFTApplication application_{};
};
#endif

/// Checks three frequencies against the definition.
template <class T>
void check_spectrum(std::span<const T> x, std::span<const complex> f, std::size_t rows) {
    const std::size_t columns = x.size() / rows;
    for (const std::size_t place : {std::size_t{1}, f.size() / 3, f.size() - 2}) {
        const auto turn = [](std::size_t k, std::size_t n) {
            return std::polar(
                1.0, -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(n));
        };
        const std::complex<double> across = turn(place % columns, columns);
        std::complex<double> sum = 0;
        for (std::size_t i = 0; i < rows; ++i) {
            std::complex<double> phase = turn(place / columns * i, rows);
            for (std::size_t j = 0; j < columns; ++j, phase *= across)
                sum += phase * std::complex<double>(x[i * columns + j]);
        }
        check_near("the error of a frequency", std::abs(std::complex<double>(f[place]) - sum), 0,
                   1e-3 * std::sqrt(x.size()));
    }
}

template <class T, std::size_t Rank>
figures run(std::size_t size) {
    constexpr bool is_real = std::is_same_v<T, float>;
    const auto rows = Rank == 1 ? 1 : static_cast<std::size_t>(std::lround(std::sqrt(size)));
    const std::size_t n = size - size % rows;  // whole rows
    const std::size_t frequencies = is_real ? n / 2 + 1 : n;
    std::vector<T> host(n);
    const auto parts = random_data<float>(2 * n, 0);
    for (std::size_t i = 0; i < n; ++i) {
        host[i] = parts[i] - 0.5F;
        if constexpr (!is_real) host[i].imag(parts[n + i] - 0.5F);
    }
#if BENCH_SINTER
    sn::matrix<T> x(rows, n / rows);
    x.from_host(host);
    sn::matrix<complex> f;
    const action call = [&] {
        if constexpr (is_real)
            f = sn::rfft(x);
        else if constexpr (Rank == 1)
            f = sn::fft(x);
        else
            f = sn::fft(x, sn::axis{0, 1});
    };
#else
    const auto x = peer::upload<T>(host);
    const peer::vector<complex> f(frequencies);
    direct_plan plan(rows, n / rows, is_real, x.buffer(), f.buffer());
    const action call = std::ref(plan);
#endif
    return measure(call, [&] {
        const std::span<complex> spectrum = scratch<complex>(frequencies);
        peer::download(f, spectrum);
        check_spectrum<T>(host, spectrum, rows);
    });
}

constexpr sizes points{.gpu = 1U << 24, .cpu = 1U << 20};

const workload rows{
    {"fft/1d", "f = fft(x), complex float", points, 16, run<complex, 1>},
    {"fft/2d", "f = fft(X, axis{0, 1}), square", points, 16, run<complex, 2>},
    {"fft/real", "f = rfft(x), float", points, 8, run<float, 1>},
    {"fft/small", "f = fft(x), 4096 points", everywhere(1U << 12), 0, run<complex, 1>},
};

}  // namespace bench::fourier
#endif
