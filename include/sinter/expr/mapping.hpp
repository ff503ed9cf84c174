#pragma once

#include <span>
#include <utility>

#include <sinter/exec/storage_handle.hpp>

namespace sinter {

/// One part of an array in host memory, for as long as this lives. On a CPU nothing is copied.
/// It converts to a `std::span`, except as a temporary, which would leave that span dangling.
template <class T>
class mapping {
public:
    using element_type = T;
    using value_type = std::remove_const_t<T>;

    mapping(detail::storage_handle data, std::size_t part) : data_(std::move(data)), part_(part) {
        if (data_) mapped_ = detail::map_part(*data_, part_);
    }

    mapping(mapping&& other) noexcept
        : data_(std::move(other.data_)),
          part_(other.part_),
          mapped_(std::exchange(other.mapped_, {})) {}
    mapping& operator=(mapping&&) = delete;

    ~mapping() {
        if (data_) detail::unmap_part(*data_, part_, mapped_.data);
    }

    T* data() const { return static_cast<T*>(mapped_.data); }
    std::size_t size() const { return mapped_.size; }
    std::size_t size_bytes() const { return size() * sizeof(T); }
    bool empty() const { return size() == 0; }
    T* begin() const { return data(); }
    T* end() const { return data() + size(); }
    T& operator[](std::size_t index) const { return data()[index]; }
    T& front() const { return *begin(); }
    T& back() const { return *(end() - 1); }
    std::span<T> first(std::size_t count) const { return subspan(0, count); }
    std::span<T> last(std::size_t count) const { return subspan(size() - count); }
    std::span<T> subspan(std::size_t start, std::size_t count = std::dynamic_extent) const {
        return std::span<T>(data(), size()).subspan(start, count);
    }

    /// The row-major position of its first element in the whole array.
    std::size_t offset() const { return mapped_.first; }

private:
    detail::storage_handle data_;
    std::size_t part_;
    detail::mapped_part mapped_;
};

}  // namespace sinter
