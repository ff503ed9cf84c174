#pragma once

#include <sinter/device/impl/built_program.hpp>
#include <sinter/device/impl/opencl.hpp>
#include <sinter/device/impl/recent_cache.hpp>

#include <atomic>
#include <cstddef>

namespace sinter::detail {

/// What sibling queues share: one device in an OpenCL context, its programs and its memory.
struct device_session {
    static constexpr std::size_t cached_programs = 512;

    explicit device_session(device chosen) : target(std::move(chosen)) {
        cl_device_id id = target.handle();
        cl_int status = CL_SUCCESS;
        context = cl::Context(clCreateContext(nullptr, 1, &id, nullptr, nullptr, &status));
        check_status(status, "create a context", target);
    }

    device_session(device chosen, cl::Context existing)
        : target(std::move(chosen)), context(std::move(existing)) {}

    device target;
    cl::Context context;
    recent_cache<built_program> programs{cached_programs};
    std::atomic<std::size_t> allocated_bytes = 0;  ///< In use or idle in a pool.
};

}  // namespace sinter::detail
