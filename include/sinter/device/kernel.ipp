#include <sinter/device/kernel.hpp>

#include <sinter/base/error.hpp>
#include <sinter/device/impl/built_program.hpp>
#include <sinter/device/impl/lifetime.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace sinter::detail {

kernel::kernel(std::shared_ptr<built_program> code, std::string name)
    : code_(std::move(code)), name_(std::move(name)) {
    cl_int status = CL_SUCCESS;
    cl::Kernel created(clCreateKernel(code_->handle(), name_.c_str(), &status));
    if (status == CL_INVALID_KERNEL_NAME) {
        throw build_error(fmt::format("the source built on {} has no kernel named {}",
                                      describe(code_->target().info()), name_));
    }
    check_status(status, "create a kernel", code_->target());
    arguments_.resize(created.getInfo<CL_KERNEL_NUM_ARGS>());
    handle_ = std::exchange(created(), nullptr);
}

kernel::~kernel() {
    if (is_exiting()) {
        abandon(handle_);
    } else {
        clReleaseKernel(handle_);
    }
}

void kernel::set_buffer(unsigned index, const buffer& memory) {
    cl_mem handle = memory.handle();
    set(index, {argument::buffer_id, memory.id()}, &handle, sizeof(cl_mem));
}

void kernel::set_bytes(unsigned index, const void* value, std::size_t bytes) {
    argument summary;
    if (value != nullptr && bytes <= sizeof summary.value) {
        summary.bytes = bytes;
        std::memcpy(&summary.value, value, bytes);
    }
    set(index, summary, value, bytes);
}

std::size_t kernel::max_group_size() const {
    const device& target = code_->target();
    std::size_t size = 0;
    check_status(clGetKernelWorkGroupInfo(handle_, nullptr, CL_KERNEL_WORK_GROUP_SIZE, sizeof size,
                                          &size, nullptr),
                 "query a kernel", target);
    return std::min(size, target.info().max_group_size);
}

void kernel::set(unsigned index, argument summary, const void* value, std::size_t bytes) {
    cl_int status = CL_INVALID_ARG_INDEX;
    if (index < arguments_.size()) {
        argument& current = arguments_[index];
        if (summary.bytes != argument::unknown && summary == current) return;
        status = clSetKernelArg(handle_, index, bytes, value);
        current = status == CL_SUCCESS ? summary : argument{};
    }
    if (status != CL_SUCCESS) {
        throw_status(status, fmt::format("set argument {} of {}", index, name_), code_->target());
    }
}

}  // namespace sinter::detail
