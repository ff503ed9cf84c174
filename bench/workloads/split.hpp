#pragma once

// One array over several parts, which no peer offers. By hand, it is a kernel on each of several
// queues.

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
#elif BENCH_OPENCL
namespace bench::split {

template <std::size_t Count>
figures round_queues(std::size_t n) {
    struct part {
        cl::CommandQueue queue;
        peer::vector<float> z, x, y;
    };
    peer::runtime& runtime = peer::open_cl();
    const std::size_t each = (n + Count - 1) / Count;
    const auto host_x = random_data<float>(each, 0);
    const auto host_y = random_data<float>(each, 1);
    std::vector<part> parts;
    for (std::size_t i = 0; i < Count; ++i) {
        parts.push_back({i == 0
                             ? runtime.queue
                             : runtime.further_queues.emplace_back(runtime.context, runtime.device),
                         peer::upload(host_x), peer::upload(host_x), peer::upload(host_y)});
    }
    const peer::by_hand statement = axpy::statement;
    const auto call = [&] {
        for (part& next : parts) statement(next.z, next.x, next.y, next.queue);
    };
    figures result = measure(call, [&] {
        for (const part& next : parts) {
            check_vector<float>(
                next.z, each, [&](std::size_t i) { return axpy::formula{}(host_x[i], host_y[i]); });
        }
    });
    runtime.further_queues.clear();
    return result;
}

const workload rows{
    {"split/1-part", "axpy in one part", everywhere(1 << 14), 0, round_queues<1>},
    {"split/4-parts", "axpy in four parts on one device", everywhere(1 << 14), 0, round_queues<4>},
};

}  // namespace bench::split
#endif
