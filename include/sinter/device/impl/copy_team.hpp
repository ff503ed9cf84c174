#pragma once

#include <sinter/device/transfer_policy.hpp>

#include <atomic>
#include <cstddef>
#include <thread>
#include <vector>

namespace sinter::detail {

/// `memcpy` on several threads, the caller's among them.
///
/// A team lasts for one transfer, so no thread outlives a call into the library. That is also why
/// its threads may spin between copies, which follow each other within microseconds.
class copy_team {
public:
    /// As many threads as a transfer of `total_bytes` pays for, which may be the caller's alone.
    copy_team(const transfer_policy& policy, std::size_t total_bytes);
    copy_team(const copy_team&) = delete;
    copy_team& operator=(const copy_team&) = delete;
    ~copy_team();

    void copy(void* to, const void* from, std::size_t bytes);

private:
    bool copy_one_grain();

    // The copy under way. A thread reads it only between claiming a grain and finishing it.
    std::byte* to_ = nullptr;
    const std::byte* from_ = nullptr;
    std::size_t bytes_ = 0;
    std::size_t grain_bytes_ = 0;

    std::atomic<std::size_t> unclaimed_ = 0;
    std::atomic<std::size_t> unfinished_ = 0;
    std::atomic<bool> stopping_ = false;
    std::vector<std::thread> helpers_;
};

}  // namespace sinter::detail
