#pragma once

// Between a device and ordinary, pageable host memory that already exists.

#include "harness/elementwise.hpp"

#if BENCH_SINTER || BENCH_OPENCL || BENCH_COMPUTE || BENCH_THRUST
namespace bench::transfer {

inline figures upload(std::size_t n) {
    const auto host = random_data<float>(n, 0);
    auto x = peer::upload(random_data<float>(n, 1));
    return measure([&] { peer::write(x, host); },
                   [&] { check_vector<float>(x, n, [&](std::size_t i) { return host[i]; }); });
}

inline figures download(std::size_t n) {
    const auto source = random_data<float>(n, 0);
    const auto x = peer::upload(source);
    const auto host = scratch<float>(n);
    return measure([&] { peer::download(x, host); },
                   [&] { check_all(host, [&](std::size_t i) { return source[i]; }); });
}

const workload rows{
    {"upload", "floats from host memory", large, 0, upload},
    {"download", "floats to host memory", large, 0, download},
};

}  // namespace bench::transfer
#endif
