#pragma once

#include <sinter/device/impl/opencl.hpp>

#include <cstddef>

namespace sinter::detail {

struct queue_state;

/// Zeroes any range of a buffer, in the queue's order, with no kernel to build.
void enqueue_zeros(queue_state& state, cl_mem memory, std::size_t offset, std::size_t bytes);

}  // namespace sinter::detail
