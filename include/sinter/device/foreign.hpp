#pragma once

#include <sinter/device/buffer_range.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

// The OpenCL calls on queues, memory and events that a program made itself.

struct _cl_event;

namespace sinter::detail {

enum class kernel_access : std::uint8_t { read_write, read_only, write_only };

/// Bytes, named so that every handle to them gives the same name.
struct memory_region {
    const _cl_mem* whole = nullptr;  ///< The outermost buffer, or null for host addresses.
    std::uintptr_t first = 0;
    std::size_t bytes = 0;

    bool overlaps(const memory_region& other) const {
        return whole == other.whole && first < other.first + other.bytes &&
               other.first < first + bytes;
    }
    friend bool operator==(const memory_region&, const memory_region&) = default;
};

/// Throws `device_error` unless it is an in-order queue on a usable device.
device device_of_queue(_cl_command_queue* existing);

/// The first `bytes` of a buffer, with a reference of its own. Throws `device_error` unless it is a
/// buffer of the queue's OpenCL context, and `shape_error` if it is too small.
buffer adopt_buffer(queue& owner, _cl_mem* memory, std::size_t bytes);

/// Throws `device_error` unless the memory is from `clSVMAlloc` in the queue's OpenCL context.
buffer adopt_svm(queue& owner, void* memory, std::size_t bytes);

/// A device may work on a copy, which only a map brings back.
buffer adopt_host_memory(queue& owner, void* memory, std::size_t bytes, kernel_access access);

/// Brings that copy back, and waits. Does nothing once the process is exiting.
void update_host_memory(const buffer_range& range);

memory_region region_of(const buffer& memory);
kernel_access access_of(const buffer& memory);

/// Completes after all that the queue holds now.
std::shared_ptr<_cl_event> mark_queue(queue& commands);

/// Later work waits for the event. If that is of another OpenCL context, the host waits for it.
void order_after(queue& commands, _cl_event* awaited);

}  // namespace sinter::detail
