#pragma once

// What a statement costs the host inside `fuse`. The vectors are tiny, and the size is the number
// of statements.

#include "harness/elementwise.hpp"

#if BENCH_SINTER
namespace bench::recording {

template <class Statement>
row repeated(const char* name, const char* description, Statement statement) {
    const auto run = [=](std::size_t count) {
        const sn::vector<float> x(16, 1);
        const sn::vector<float> y(16, 2);
        sn::vector<float> z(16);
        const auto call = [&] {
            sn::fuse([&] {
                for (std::size_t i = 0; i < count; ++i) statement(z, x, y);
            });
        };
        figures result = measure(call, [&] {
            float wanted = 0;
            for (std::size_t i = 0; i < count; ++i) statement(wanted, 1.0f, 2.0f);
            check_vector<float>(z, z.size(), [&](std::size_t) { return wanted; });
        });
        if (result.contains("us")) {
            result["ns_each"] = 1e3 * result["us"] / static_cast<double>(count);
        }
        result.merge(peer::counts_of(call));
        return result;
    };
    return {name, description, everywhere(500), 0, run};
}

const workload rows{
    repeated("fuse/overwritten", "that many z = x + 2*y in one fuse",
             [](auto& z, const auto& x, const auto& y) { z = x + 2 * y; }),
    repeated("fuse/chained", "that many z += x*y in one fuse",
             [](auto& z, const auto& x, const auto& y) { z += x * y; }),
};

}  // namespace bench::recording
#endif
