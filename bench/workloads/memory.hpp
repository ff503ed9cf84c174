#pragma once

// Host memory, which must stay level.

#include <cstdint>

#include "harness/device.hpp"
#include "harness/elementwise.hpp"

#if BENCH_SINTER
namespace bench::memory {

/// A launch on a CPU wakes a thread for each compute unit, which would take most of the time.
inline sn::device quickest_to_launch() {
    sn::device whole = chosen_device();
    try {
        return whole.is_gpu() ? whole : whole.split(1).front();
    } catch (const sn::device_error&) {
        return whole;
    }
}

/// Nothing here waits, so a queue that grew without bound would show.
inline figures statements(std::size_t count) {
    const peer::using_context scope{sn::context(std::vector{quickest_to_launch()})};
    sn::vector<std::int64_t> x(16);
    const auto run = [&](std::size_t times) {
        for (std::size_t i = 0; i < times; ++i) x += 1;
        sn::finish();
    };
    const std::size_t warm_up = count / 100 + 1;
    run(warm_up);
    figures result = memory_growth([&] { run(count); });
    check_vector<std::int64_t>(x, x.size(), [&](std::size_t) { return warm_up + count; });
    return result;
}

/// On a new context, so that staging memory which it keeps counts too.
inline figures transfers(std::size_t n) {
    const peer::using_context scope{sn::context(std::vector{chosen_device()})};
    const auto source = random_data<float>(n, 0);
    const auto target = scratch<float>(n);
    sn::vector<float> x(n);
    x += 1;  // On a CPU the array itself is host memory: make it resident first.
    sn::finish();
    figures result = memory_growth([&] {
        x.from_host(source);
        x.to_host(target);
    });
    check_all(target, [&](std::size_t i) { return source[i]; });
    return result;
}

const workload rows{
    {"memory/statements", "host memory over that many x += 1", everywhere(1'000'000), 0,
     statements},
    {"memory/transfers", "host memory in an upload and a download", large, 0, transfers},
};

}  // namespace bench::memory
#endif
