#pragma once

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <concepts>
#include <cstddef>

#include <sinter/interop/opencl.hpp>

// Boost.Compute's vectors as arrays, and arrays as its ranges, with no copy. Its queues and events
// convert to the handles that `context_from` and `wait_for` take.

namespace sinter {

/// An array in the vector's memory, until the vector reallocates. The context must have one part,
/// in the vector's `cl_context`.
template <element T, class Allocator, class... Sizes>
    requires detail::wrapped_sizes<Sizes...>
array<T, sizeof...(Sizes)> wrap(const context& devices,
                                boost::compute::vector<T, Allocator>& values, Sizes... sizes) {
    detail::require_host_size(detail::make_extents(sizes...), values.size());
    return wrap<T>(devices, values.empty() ? nullptr : values.get_buffer().get(), sizes...);
}

template <element T, class Allocator>
array<T, 1> wrap(const context& devices, boost::compute::vector<T, Allocator>& values) {
    return wrap(devices, values, values.size());
}

/// A constant vector gives an expression, which nothing can assign to.
template <element T, class Allocator, std::integral... Sizes>
detail::array_terminal<T, sizeof...(Sizes) == 0 ? 1 : sizeof...(Sizes)> wrap(
    const context& devices, const boost::compute::vector<T, Allocator>& values, Sizes... sizes) {
    return wrap(devices, const_cast<boost::compute::vector<T, Allocator>&>(values), sizes...)
        .capture();
}

/// The elements of one part of an array, in row-major order, for Boost.Compute's algorithms. Give
/// them `queue()`, and they stay in order with statements.
template <element T>
class compute_range {
public:
    using value_type = T;
    using iterator = boost::compute::buffer_iterator<T>;

    template <std::size_t N>
    explicit compute_range(const array<T, N>& data, part_number part = {})
        : devices_(data.context()),
          part_(part),
          queue_(queue_of(devices_, part)),
          buffer_(buffer_of(data, part)),
          size_(data.empty()
                    ? 0
                    : data.size() / data.extent(0) * rows_of(devices_, data.extent(0), part).size) {
    }

    iterator begin() const { return {buffer_, 0}; }
    iterator end() const { return {buffer_, size_}; }
    std::size_t size() const { return size_; }

    /// With every statement so far enqueued, inside `fuse` too.
    boost::compute::command_queue& queue() {
        queue_of(devices_, part_);
        return queue_;
    }

private:
    context devices_;
    part_number part_;
    boost::compute::command_queue queue_;
    boost::compute::buffer buffer_;
    std::size_t size_;
};

}  // namespace sinter
