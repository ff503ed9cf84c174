#pragma once

#include <sinter/device/buffer_range.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace sinter::detail {

class async_transfer;

/// Transfers that go on after the call that starts them. To its queue, each happens at that call.
/// The queues and the host memory must outlive the batch; the buffers need not.
class async_batch {
public:
    async_batch() = default;
    async_batch(const async_batch&) = delete;
    async_batch& operator=(const async_batch&) = delete;

    /// Waits, and throws nothing.
    ~async_batch();

    /// An empty range is skipped.
    void upload(const buffer_range& to, const std::byte* host);
    void download(const buffer_range& from, std::byte* host);

    bool is_ready() const;

    /// Throws `device_error` if one of them failed.
    void wait() const;

private:
    async_transfer& add(const buffer_range& range, const std::byte* host);

    std::vector<std::shared_ptr<async_transfer>> transfers_;
};

/// `finish`, which alone does not wait for downloads that have left the queue.
void finish_with_transfers(queue& main);

}  // namespace sinter::detail
