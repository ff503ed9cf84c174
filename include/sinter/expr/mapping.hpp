#pragma once

#include <span>
#include <utility>

#include <sinter/exec/storage_handle.hpp>

namespace sinter {

/// One part of an array in host memory, for as long as this lives. On a CPU nothing is copied.
/// Keep it in `auto`: a plain `std::span` made from the temporary would outlive the mapping.
template <class T>
class mapping : public std::span<T> {
public:
    mapping(detail::storage_handle data, std::size_t part) : data_(std::move(data)), part_(part) {
        if (!data_) return;
        mapped_ = detail::map_part(*data_, part_);
        std::span<T>::operator=({static_cast<T*>(mapped_.data), mapped_.size});
    }

    mapping(mapping&& other) noexcept
        : std::span<T>(std::exchange<std::span<T>>(other, {})),
          data_(std::move(other.data_)),
          part_(other.part_),
          mapped_(other.mapped_) {}
    mapping& operator=(mapping&&) = delete;

    ~mapping() {
        if (data_) detail::unmap_part(*data_, part_, mapped_.data);
    }

    /// The row-major position of its first element in the whole array.
    std::size_t offset() const { return mapped_.first; }

private:
    detail::storage_handle data_;
    std::size_t part_;
    detail::mapped_part mapped_;
};

}  // namespace sinter
