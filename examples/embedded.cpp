// Sinter inside an existing OpenCL program. The program keeps its context, queue, buffer and
// kernel; two statements take the place of the kernels that would standardise its samples.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cmath>
#include <iostream>
#include <sinter/interop/opencl.hpp>
#include <sinter/sinter.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace sn = sinter;

namespace {

constexpr std::size_t sample_count = 100'000;

void check(cl_int status) {
    if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

/// All that the program knows of Sinter. Nothing is copied, and the host does not wait.
void standardise(const sn::context& ctx, cl_mem samples) {
    sn::vector<float> x = sn::wrap<float>(ctx, samples, sample_count);
    x -= sn::mean(x);
    x /= sn::sqrt(sn::mean(x * x));
}

}  // namespace

int main() try {
    cl_device_id device = sn::default_context().devices().front().handle();
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status);
    cl_mem samples =
        clCreateBuffer(context, CL_MEM_READ_WRITE, sample_count * sizeof(float), nullptr, &status);
    check(status);
    const char* source = R"(
        kernel void measure(global float* samples) {
            samples[get_global_id(0)] = 20 + 3 * sin(0.01f * get_global_id(0));
        })";
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &status);
    check(status);
    check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
    cl_kernel measure = clCreateKernel(program, "measure", &status);
    check(status);
    check(clSetKernelArg(measure, 0, sizeof(cl_mem), &samples));

    // One queue orders the program's kernel, Sinter's statements and the program's read.
    const sn::context ctx = sn::context_from(queue);
    std::vector<float> result(sample_count);
    check(clEnqueueNDRangeKernel(queue, measure, 1, nullptr, &sample_count, nullptr, 0, nullptr,
                                 nullptr));
    standardise(ctx, samples);
    check(clEnqueueReadBuffer(queue, samples, CL_TRUE, 0, sample_count * sizeof(float),
                              result.data(), 0, nullptr, nullptr));

    // Host memory can be wrapped too.
    const float peak = sn::max(sn::wrap_host(ctx, result));
    std::cout << "The standardised sine wave peaks at " << peak << "; the square root of 2 is "
              << std::sqrt(2.0f) << ".\n";

    clReleaseKernel(measure);
    clReleaseProgram(program);
    clReleaseMemObject(samples);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return std::abs(peak - std::sqrt(2.0f)) < 0.01f ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
