#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <sinter/codegen/policy.hpp>
#include <sinter/device/queue.hpp>

namespace sinter::detail {

/// A ring in host memory, where kernels leave a copy of each reduction's result. Reading it needs
/// no transfer, which on NVIDIA halves the wait, and one wait brings every result so far.
/// Guarded by the context's mutex.
class mailbox {
public:
    /// The memory, for a kernel of that queue.
    const buffer& memory(queue& commands);

    /// Numbers a kernel's results, and returns the first number.
    std::uint64_t post(std::size_t results) { return (posted_ += results) - results; }

    /// Waits if it must. Nothing if later results have taken its place.
    std::optional<std::uint64_t> read(queue& commands, std::uint64_t number);

private:
    buffer memory_;
    std::uint64_t posted_ = 0;
    std::uint64_t copied_ = 0;  ///< How many had been posted when the copy was made.
    std::array<std::uint64_t, mailbox_words> copy_{};
};

}  // namespace sinter::detail
