#pragma once

#include <sinter/device/impl/raw_range.hpp>

#include <memory>

// What transfers ask about the memory that `allocate_pinned` has handed out.

namespace sinter::detail {

class async_transfer;

/// Whether the range's device can move its bytes straight to or from `host`.
bool is_pinned_for(const raw_range& range, const void* host);

/// If `host` came from `allocate_pinned`, freeing it will wait for the transfer.
void guard_pinned(const void* host, const std::shared_ptr<async_transfer>& user);

}  // namespace sinter::detail
