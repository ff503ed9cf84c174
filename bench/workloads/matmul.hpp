#pragma once

#include "harness/reduction.hpp"

#if BENCH_CLBLAST && (BENCH_SINTER || BENCH_OPENCL)
#if BENCH_SINTER
#include <sinter/linalg/matmul.hpp>
#else
#include <clblast.h>
#endif

namespace bench::matmul {

#if BENCH_SINTER
template <class T>
sn::matrix<T> square_of(std::span<const T> host, std::size_t side) {
    sn::matrix<T> result(side, side);
    result.from_host(host);
    return result;
}

template <class T>
action product(sn::matrix<T>& c, const sn::matrix<T>& a, const sn::matrix<T>& b,
               std::size_t /*side*/) {
    return [&] { c = sn::matmul(a, b); };
}
#else
template <class T>
peer::vector<T> square_of(std::span<const T> host, std::size_t /*side*/) {
    return peer::upload(host);
}

inline void require_success(clblast::StatusCode status) {
    if (status != clblast::StatusCode::kSuccess)
        throw std::runtime_error("CLBlast's status is " + std::to_string(static_cast<int>(status)));
}

/// CLBlast at its best: its scratch buffer is made once.
template <class T>
action product(peer::vector<T>& c, const peer::vector<T>& a, const peer::vector<T>& b,
               std::size_t n) {
    constexpr auto layout = clblast::Layout::kRowMajor;
    constexpr auto plain = clblast::Transpose::kNo;
    cl_command_queue queue = peer::open_cl().queue();
    std::size_t bytes = 0;
    require_success(clblast::GemmTempBufferSize<T>(layout, plain, plain, n, n, n, 0, n, 0, n, 0, n,
                                                   &queue, bytes));
    const cl::Buffer work = peer::vector<std::byte>(bytes + 1).buffer;
    return [&c, &a, &b, n, queue, work]() mutable {
        require_success(clblast::Gemm<T>(layout, plain, plain, n, n, n, 1, a.buffer(), 0, n,
                                         b.buffer(), 0, n, 0, c.buffer(), 0, n, &queue, nullptr,
                                         work()));
    };
}
#endif

/// `size` counts the elements of one square matrix.
template <class T>
figures run(std::size_t size) {
    const auto n = static_cast<std::size_t>(std::lround(std::sqrt(size)));
    const auto host_a = random_data<T>(n * n, 0);
    const auto host_b = random_data<T>(n * n, 1);
    const auto a = square_of(host_a, n);
    const auto b = square_of(host_b, n);
    auto c = square_of(host_a, n);
    return measure(product(c, a, b, n), [&] {
        const std::span<T> host = scratch<T>(n * n);
        peer::download(c, host);
        // One element of each row and column: all of them would take the host minutes.
        in_parallel(n, [&](std::size_t begin, std::size_t end) {
            for (std::size_t row = begin; row < end; ++row) {
                const std::size_t column = (row + n / 3) % n;
                double wanted = 0;
                for (std::size_t k = 0; k < n; ++k)
                    wanted += double{host_a[row * n + k]} * double{host_b[k * n + column]};
                check_near("an element", host[row * n + column], wanted,
                           256 * double{std::numeric_limits<T>::epsilon()} * wanted);
            }
        });
    });
}

const workload rows{
    {"matmul/large", "C = matmul(A, B)", {.gpu = 1U << 24, .cpu = 1U << 20}, 0, run<float>},
    {"matmul/small", "matmul, 128 x 128", everywhere(1U << 14), 0, run<float>},
    {"matmul/double", "matmul, double", {.gpu = 1U << 22, .cpu = 1U << 18}, 0, run<double>},
};

}  // namespace bench::matmul
#endif
