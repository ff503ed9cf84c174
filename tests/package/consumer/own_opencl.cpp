// A user's own use of CLHPP, with or without its exceptions. Built unoptimised, it emits CLHPP's
// inline functions, which the linker would take for Sinter's too if they had the same names.

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120

#include <CL/opencl.hpp>
#include <exception>
#include <sinter/sinter.hpp>

bool own_bad_kernel_fails(const sinter::device& target) {
    const cl::Device device(target.handle(), true);
    const cl::Program program(cl::Context(device), "not OpenCL C");
    try {
        return program.build({device}) != CL_SUCCESS;
    } catch (const std::exception&) {
        return true;
    }
}
