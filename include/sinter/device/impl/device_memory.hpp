#pragma once

#include <sinter/device/impl/session.hpp>

#include <cstddef>

namespace sinter::detail {

/// A new buffer in the kind of memory that suits the device, or null with the reason in `status`.
cl_mem create_device_memory(const device_session& session, std::size_t bytes,
                            cl_int& status) noexcept;

}  // namespace sinter::detail
