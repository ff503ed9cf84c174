#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <type_traits>
#include <vector>

#include <sinter/device/pinned_memory.hpp>
#include <sinter/exec/context.hpp>

namespace sinter {

namespace detail {
/// For the context's first device that has memory of its own.
void* allocate_pinned(const context& devices, std::size_t bytes);
}  // namespace detail

/// Host memory that a context's device reads and writes directly, at the full speed of the bus and
/// while the host does something else. Allocating is slow, so keep it and use it again.
template <class T>
class pinned_allocator {
public:
    using value_type = T;
    // Any of them can free any block, and the context follows the memory.
    using is_always_equal = std::true_type;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    /// For whichever context is the default one when it allocates.
    pinned_allocator() = default;
    pinned_allocator(const context& devices) : devices_(devices) {}  // NOLINT(*-explicit-*)
    template <class Other>
    pinned_allocator(const pinned_allocator<Other>& other)  // NOLINT(*-explicit-*)
        : devices_(other.devices_) {}

    T* allocate(std::size_t count) {
        static_assert(alignof(T) <= detail::pinned_alignment);
        if (count > PTRDIFF_MAX / sizeof(T)) throw std::bad_array_new_length();
        return static_cast<T*>(
            detail::allocate_pinned(devices_ ? *devices_ : default_context(), count * sizeof(T)));
    }

    /// Waits for the transfers that use the memory.
    void deallocate(T* memory, std::size_t /*count*/) noexcept { detail::free_pinned(memory); }

    template <class Other>
    bool operator==(const pinned_allocator<Other>& /*other*/) const noexcept {
        return true;
    }

private:
    template <class Other>
    friend class pinned_allocator;

    std::optional<context> devices_;
};

template <class T>
using pinned_vector = std::vector<T, pinned_allocator<T>>;

}  // namespace sinter
