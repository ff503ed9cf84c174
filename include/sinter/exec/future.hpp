#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include <sinter/exec/storage_handle.hpp>

namespace sinter {

namespace detail {

/// Elements on their way to or from the host. It keeps their context alive, and its destructor
/// waits. Null stands for a transfer of nothing.
class element_transfer;
using transfer_handle = std::shared_ptr<element_transfer>;

/// As `write_elements` and `read_elements`, with no wait. `count` must be positive.
transfer_handle start_writing(storage& data, std::int64_t first, std::int64_t count,
                              const void* host);
transfer_handle start_reading(const storage_handle& data, std::int64_t first, std::int64_t count,
                              void* host);

bool is_ready(const element_transfer& transfer);
void wait_for(const element_transfer& transfer);

/// Throws `range_error` if the values that were read come from a fault.
void report_faults(element_transfer& transfer);

/// Throws `error` if not.
void require_valid_future(bool is_valid);

}  // namespace detail

/// A transfer that may still be under way. Destroying it, or assigning to it, waits for the
/// transfer; a fault that `get` did not report is left for `finish()`.
template <class Result = void>
class [[nodiscard("destroying a future waits for its transfer; keep it")]] future {
public:
    /// Not `valid`.
    future() = default;

    /// For the library. `result` owns whatever memory the transfer fills.
    future(detail::transfer_handle transfer, std::function<Result()> result)
        : state_(new state{std::move(result), std::move(transfer)}) {}

    /// False after `get` or a move. The functions below then throw `error`.
    bool valid() const noexcept { return state_ != nullptr; }

    /// Whether the device has done its part. It does not wait; `wait` or `get` must still follow.
    bool ready() const {
        detail::require_valid_future(valid());
        return !state_->transfer || detail::is_ready(*state_->transfer);
    }

    /// Until the host memory may be used again.
    void wait() const {
        detail::require_valid_future(valid());
        if (state_->transfer) detail::wait_for(*state_->transfer);
    }

    /// Waits, and throws the `range_error` that a blocking read would have.
    Result get() {
        wait();
        const std::unique_ptr<state> last = std::move(state_);
        if (last->transfer) detail::report_faults(*last->transfer);
        return last->result();
    }

private:
    struct state {
        std::function<Result()> result;
        detail::transfer_handle transfer;  // Destroyed first.
    };

    std::unique_ptr<state> state_;
};

}  // namespace sinter
