#include <sinter/device/impl/copy_team.hpp>

#include <algorithm>
#include <cstring>
#include <system_error>

namespace sinter::detail {

copy_team::copy_team(const transfer_policy& policy, std::size_t total_bytes) {
    const std::size_t threads = std::min(policy.max_threads, total_bytes / policy.bytes_per_thread);
    if (threads < 2) return;
    helpers_.reserve(threads - 1);
    try {
        while (helpers_.size() < threads - 1) {
            helpers_.emplace_back([this] {
                while (!stopping_) {
                    if (!copy_one_grain()) std::this_thread::yield();
                }
            });
        }
    } catch (const std::system_error&) {
        // The process may have no more threads; those that it has do the same work.
        return;
    }
}

copy_team::~copy_team() {
    stopping_ = true;
    for (std::thread& helper : helpers_) helper.join();
}

void copy_team::copy(void* to, const void* from, std::size_t bytes) {
    if (helpers_.empty()) {
        std::memcpy(to, from, bytes);
        return;
    }
    // Several grains a thread, so that one which starts late or loses its core delays little.
    constexpr std::size_t grains_per_thread = 3;
    constexpr std::size_t page = 4096;
    to_ = static_cast<std::byte*>(to);
    from_ = static_cast<const std::byte*>(from);
    bytes_ = bytes;
    grain_bytes_ = (bytes / (grains_per_thread * (helpers_.size() + 1)) / page + 1) * page;

    const std::size_t grains = (bytes + grain_bytes_ - 1) / grain_bytes_;
    unfinished_ = grains;
    unclaimed_ = grains;
    while (unfinished_ != 0) {
        if (!copy_one_grain()) std::this_thread::yield();
    }
}

bool copy_team::copy_one_grain() {
    std::size_t left = unclaimed_;
    do {
        if (left == 0) return false;
    } while (!unclaimed_.compare_exchange_weak(left, left - 1));

    const std::size_t at = (left - 1) * grain_bytes_;
    std::memcpy(to_ + at, from_ + at, std::min(grain_bytes_, bytes_ - at));
    --unfinished_;
    return true;
}

}  // namespace sinter::detail
