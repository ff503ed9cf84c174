#pragma once

#include <cstddef>

namespace sinter::detail {

/// How one queue moves data to and from the host.
struct transfer_policy {
    /// For a device with memory of its own: through pinned memory and, if asynchronous, on queues
    /// of their own. Otherwise buffers are mapped.
    bool staged = false;

    /// Below these sizes a transfer is one plain OpenCL call.
    std::size_t plain_upload_bytes = std::size_t{4} << 20;
    std::size_t plain_download_bytes = std::size_t{4} << 20;

    /// The size of each of the few pinned slots.
    std::size_t slot_bytes = std::size_t{8} << 20;

    /// Host threads that copy: one for each `bytes_per_thread`, which pays for starting it.
    std::size_t max_threads = 1;
    std::size_t bytes_per_thread = std::size_t{2} << 20;
};

}  // namespace sinter::detail
