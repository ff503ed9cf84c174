#pragma once

// One array over several parts, which no peer offers.

#include <vector>

#include "harness/device.hpp"
#include "workloads/axpy.hpp"
#include "workloads/math.hpp"

#if BENCH_SINTER
namespace bench::split {

using device_list = std::vector<sn::device>;

template <std::size_t Count>
device_list halves() {
    const sn::device whole = chosen_device();
    if (whole.compute_units() < 2) throw skipped{"the device has one compute unit"};
    const device_list parts = whole.split(whole.compute_units() / 2);
    return {parts.begin(), parts.begin() + Count};
}

template <std::size_t Count>
device_list repeated() {
    return device_list(Count, chosen_device());
}

inline device_list with_cpu() {
    for (const sn::device& other : sn::devices()) {
        if (other.is_cpu() && !other.is_gpu()) return {chosen_device(), other};
    }
    throw skipped{"there is no CPU device"};
}

/// `original`, run on other devices.
inline row on(device_list (*devices)(), row original) {
    original.run = [devices, run = original.run](std::size_t n) {
        const peer::using_context scope{sn::context(devices())};
        return run(n);
    };
    return original;
}

inline row math_row(const char* name, const char* description, sizes size) {
    return elementwise<float>(name, description, size, math::formula{}, math::statement);
}

inline row launch_row(const char* name, const char* description) {
    return elementwise<float>(name, description, everywhere(1 << 14), axpy::formula{},
                              axpy::statement, 0);
}

const workload rows{
    on(halves<1>, math_row("split/half", "math on half the cores", {0, large.cpu})),
    on(halves<2>, math_row("split/halves", "math on two such halves", {0, large.cpu})),
    on(with_cpu, math_row("split/with-cpu", "math on the GPU and the CPU", {large.gpu, 0})),
    on(repeated<1>, launch_row("split/1-part", "axpy in one part")),
    on(repeated<4>, launch_row("split/4-parts", "axpy in four parts on one device")),
};

}  // namespace bench::split
#endif
