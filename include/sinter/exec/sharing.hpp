#pragma once

#include <cstddef>
#include <span>

#include <sinter/exec/storage_handle.hpp>

// Storage whose memory other code can reach. The passes tell arrays apart by their storage, so one
// piece of memory has at most one: wrapping it again gives the same storage, or throws.

struct _cl_mem;

namespace sinter::detail {

/// Each takes one handle a part, and ignores that of a part with no elements.
storage_handle wrap_buffers(const context& owner, element_type type, const extents& shape,
                            std::span<_cl_mem* const> buffers);
storage_handle wrap_svm_pointers(const context& owner, element_type type, const extents& shape,
                                 std::span<void* const> pointers);

storage_handle wrap_host_memory(const context& owner, element_type type, const extents& shape,
                                const void* memory, bool is_writable);

/// Enqueues all that is pending, and gives a part's buffer, which then stays the storage's own.
_cl_mem* hand_out(const storage_handle& data, std::size_t part);

}  // namespace sinter::detail
