#pragma once

// What a call of a kernel in OpenCL C costs beside the bare OpenCL calls. Both run one source.

#include "harness/elementwise.hpp"

namespace bench::raw_kernel {

struct formula {
    float operator()(float x, float y) const { return x + 2 * y; }
};

#if BENCH_SINTER || BENCH_OPENCL
constexpr const char* source = R"(
    kernel void run(global float* z, global const float* x, global const float* y, float a) {
        const size_t i = get_global_id(0);
        z[i] = x[i] + a * y[i];
    }
)";
#endif

#if BENCH_SINTER
const auto statement = [](auto& z, const auto& x, const auto& y) {
    static const sn::kernel run(source, "run");
    run(z, x, y, 2.0f);
};
#elif BENCH_OPENCL
const auto statement = [](auto& z, const auto& x, const auto& y) {
    static auto& run = *new cl::Kernel(peer::build(source, ""));  // Runtimes may be gone at exit.
    run.setArg(0, z.buffer);
    run.setArg(1, x.buffer);
    run.setArg(2, y.buffer);
    run.setArg(3, 2.0f);
    peer::open_cl().queue.enqueueNDRangeKernel(run, cl::NullRange, z.size);
};
#else
const absent statement;
#endif

const workload rows{elementwise<float>("kernel/call", "z = x + a*y in OpenCL C",
                                       everywhere(1 << 10), formula{}, statement, 0)};

}  // namespace bench::raw_kernel
