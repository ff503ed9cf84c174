#pragma once

#include <sinter/device/buffer.hpp>
#include <sinter/device/queue.hpp>

#include <cstddef>

namespace sinter::detail {

/// Bytes of a buffer, and the queue that allocated it. An empty range needs neither pointer.
struct buffer_range {
    queue* owner = nullptr;
    const buffer* memory = nullptr;
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

}  // namespace sinter::detail
