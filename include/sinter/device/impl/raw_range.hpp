#pragma once

#include <sinter/device/buffer_range.hpp>
#include <sinter/device/impl/opencl.hpp>

#include <cstddef>

namespace sinter::detail {

/// A non-empty `buffer_range` in OpenCL's terms, with the single commands that act on one.
struct raw_range {
    /// Throws `device_error` if the range reaches past its buffer.
    explicit raw_range(const buffer_range& range);

    raw_range slice(std::size_t from, std::size_t max_bytes) const;

    void read(void* host) const;
    /// With no event: the caller finishes the queue.
    void enqueue_read(void* pinned) const;
    void write(const void* host) const;

    /// These do not wait, so `host` must last until the event has finished.
    cl::Event start_read(void* host) const;
    cl::Event start_write(const void* host) const;

    /// On this range's queue, into as many bytes of the same OpenCL context. Does not wait.
    cl::Event start_copy(const raw_range& to) const;

    /// Waits for an event of this range's queue.
    void wait(const cl::Event& event) const;

    void* map(cl_map_flags access) const;

    queue_state* owner;
    cl_mem memory;
    std::size_t offset;
    std::size_t bytes;
};

void unmap_memory(const queue_state& owner, cl_mem memory, void* mapped) noexcept;

/// A range that stays mapped for a scope.
class scoped_map {
public:
    scoped_map(const raw_range& range, cl_map_flags access)
        : range_(range), data_(static_cast<std::byte*>(range.map(access))) {}
    scoped_map(const scoped_map&) = delete;
    scoped_map& operator=(const scoped_map&) = delete;
    ~scoped_map() { unmap_memory(*range_.owner, range_.memory, data_); }

    std::byte* data() const { return data_; }

private:
    raw_range range_;
    std::byte* data_;
};

}  // namespace sinter::detail
