#pragma once

#include <sinter/device/impl/disk_cache.hpp>
#include <sinter/device/impl/opencl.hpp>
#include <sinter/device/statistics.hpp>

#include <atomic>
#include <string>

namespace sinter::detail {

/// OpenCL C built for one device, from the disk cache if it is there.
class built_program {
public:
    /// Throws `build_error`.
    built_program(const cl::Context& context, device target, const std::string& source,
                  const std::string& extra_options, counters& counts);
    built_program(const built_program&) = delete;
    built_program& operator=(const built_program&) = delete;
    ~built_program();

    cl_program handle() const { return program_(); }
    const device& target() const { return target_; }
    std::size_t source_hash() const { return source_hash_; }

    /// For `parameters_in`. Empty unless the options asked for it.
    const std::string& parameter_table() const { return parameter_table_; }

    /// PoCL generates a kernel's machine code at its first launch, and gives out one binary only:
    /// fetched sooner, it would leave that work to every later run.
    bool stores_after_launch() const { return unstored_.load(std::memory_order_relaxed); }

    /// Writes the binary to the disk cache, once.
    void store();

private:
    bool load(const cl::Context& context, const std::string& options);
    void compile(const cl::Context& context, const std::string& source, const std::string& options);

    device target_;
    std::size_t source_hash_;
    disk_cache cache_;
    std::string key_;
    cl::Program program_;
    bool has_parameter_table_;
    std::string parameter_table_;  ///< In the disk cache, it and a zero byte precede the binary.
    std::atomic<bool> unstored_ = false;
};

}  // namespace sinter::detail
