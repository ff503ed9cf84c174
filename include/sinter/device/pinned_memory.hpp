#pragma once

#include <cstddef>

namespace sinter::detail {

class queue;

inline constexpr std::size_t pinned_alignment = 128;

/// Host memory that the queue's device reaches directly. It may outlive the queue. It is ordinary
/// memory if the device shares the host's, or will pin no more. Throws `std::bad_alloc`.
void* allocate_pinned(queue& user, std::size_t bytes);

/// Waits for the asynchronous transfers that use it.
void free_pinned(void* memory) noexcept;

}  // namespace sinter::detail
