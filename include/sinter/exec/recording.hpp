#pragma once

#include <mutex>

#include <sinter/exec/context_state.hpp>

namespace sinter::detail {

/// Locks a context and lends the calling thread's tape. What is not committed is taken off again.
class recording {
public:
    explicit recording(const context& owner);
    recording(const recording&) = delete;
    recording& operator=(const recording&) = delete;
    ~recording();

    tape& statements() { return *tape_; }

    /// Runs what was recorded, unless the thread is inside `fuse`.
    void commit();
    /// Runs the tape now, inside `fuse` too.
    void commit_now();

private:
    std::span<const node> accept();

    const context& owner_;
    std::unique_lock<std::mutex> lock_;
    tape* tape_;
    tape::mark start_;
    bool is_committed_ = false;
};

enum class use : std::uint8_t { read, write };

// For a locked context.
void run_pending_before(context_state& state, const storage& data, use purpose);
void run_all_pending(context_state& state);

}  // namespace sinter::detail
