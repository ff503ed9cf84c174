#pragma once

#include <sinter/device/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct _cl_kernel;

namespace sinter::detail {

class built_program;

/// A built kernel and its arguments, from `queue::build`. The caller serialises use, from the first
/// argument set to the launch. Setting an argument to the value it has makes no OpenCL call.
class kernel {
public:
    kernel(std::shared_ptr<built_program> code, std::string name);
    kernel(const kernel&) = delete;
    kernel& operator=(const kernel&) = delete;
    ~kernel();

    /// An empty buffer is a null pointer.
    void set_buffer(unsigned index, const buffer& memory);
    void set_bytes(unsigned index, const void* value, std::size_t bytes);

    /// The largest work-group that this kernel can run with, which may be below the device's.
    std::size_t max_group_size() const;

    const std::string& name() const { return name_; }
    _cl_kernel* handle() const { return handle_; }
    built_program& code() const { return *code_; }

private:
    /// The last value of an argument: a buffer's id, or bytes.
    struct argument {
        std::optional<std::uint64_t> buffer_id;
        std::string bytes;
    };

    argument& set(unsigned index, const void* value, std::size_t bytes);

    std::shared_ptr<built_program> code_;
    std::string name_;
    _cl_kernel* handle_ = nullptr;
    std::vector<argument> arguments_;
};

}  // namespace sinter::detail
