#pragma once

#include <sinter/device/impl/raw_range.hpp>

#include <cstddef>

namespace sinter::detail {

/// One range from host memory, by the way that its queue's policy gives for its size. The host
/// memory is free for reuse on return.
void write_from_host(const raw_range& to, const std::byte* host);

/// The reverse, which waits for the data.
void read_to_host(const raw_range& from, std::byte* host);

}  // namespace sinter::detail
