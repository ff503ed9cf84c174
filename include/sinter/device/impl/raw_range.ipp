#include <sinter/device/impl/raw_range.hpp>

#include <sinter/base/error.hpp>
#include <sinter/device/impl/queue_state.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace sinter::detail {
namespace {

/// With no event to fill in, these block.
void enqueue_range_read(const raw_range& range, void* host, cl_event* event) {
    range.owner->enqueue("read a buffer", [&] {
        return clEnqueueReadBuffer(range.owner->commands(), range.memory,
                                   event == nullptr ? CL_TRUE : CL_FALSE, range.offset, range.bytes,
                                   host, 0, nullptr, event);
    });
}

void enqueue_range_write(const raw_range& range, const void* host, cl_event* event) {
    range.owner->enqueue("write a buffer", [&] {
        return clEnqueueWriteBuffer(range.owner->commands(), range.memory,
                                    event == nullptr ? CL_TRUE : CL_FALSE, range.offset,
                                    range.bytes, host, 0, nullptr, event);
    });
}

}  // namespace

raw_range::raw_range(const buffer_range& range)
    : owner(&range.owner->state()),
      memory(range.memory->handle()),
      offset(range.offset),
      bytes(range.bytes) {
    // The runtime cannot see this mistake, since the pool rounds sizes up.
    const std::size_t size = range.memory->size();
    if (offset > size || bytes > size - offset) {
        throw device_error(fmt::format("{} bytes at offset {} do not fit in a buffer of {} bytes",
                                       bytes, offset, size));
    }
}

raw_range raw_range::slice(std::size_t from, std::size_t max_bytes) const {
    raw_range result = *this;
    result.offset += from;
    result.bytes = std::min(max_bytes, bytes - from);
    return result;
}

void raw_range::read(void* host) const { enqueue_range_read(*this, host, nullptr); }

void raw_range::enqueue_read(void* pinned) const {
    owner->enqueue("read a buffer", [&] {
        return clEnqueueReadBuffer(owner->commands(), memory, CL_FALSE, offset, bytes, pinned, 0,
                                   nullptr, nullptr);
    });
}

void raw_range::write(const void* host) const { enqueue_range_write(*this, host, nullptr); }

cl::Event raw_range::start_read(void* host) const {
    cl::Event event;
    enqueue_range_read(*this, host, &event());
    owner->commands.flush();
    return event;
}

cl::Event raw_range::start_write(const void* host) const {
    cl::Event event;
    enqueue_range_write(*this, host, &event());
    owner->commands.flush();
    owner->finish_if_exiting();
    return event;
}

cl::Event raw_range::start_copy(const raw_range& to) const {
    cl::Event event;
    owner->enqueue("copy between buffers", [&] {
        return clEnqueueCopyBuffer(owner->commands(), memory, to.memory, offset, to.offset, bytes,
                                   0, nullptr, &event());
    });
    owner->commands.flush();
    return event;
}

void raw_range::wait(const cl::Event& event) const {
    owner->check(event.wait(), "complete a transfer");
}

void* raw_range::map(cl_map_flags access) const {
    void* mapped = nullptr;
    owner->enqueue("map a buffer", [&] {
        cl_int status = CL_SUCCESS;
        mapped = clEnqueueMapBuffer(owner->commands(), memory, CL_TRUE, access, offset, bytes, 0,
                                    nullptr, nullptr, &status);
        return status;
    });
    return mapped;
}

void unmap_memory(const queue_state& owner, cl_mem memory, void* mapped) noexcept {
    clEnqueueUnmapMemObject(owner.commands(), memory, mapped, 0, nullptr, nullptr);
    owner.finish_if_exiting();
}

}  // namespace sinter::detail
