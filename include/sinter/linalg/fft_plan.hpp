#pragma once

#include <cstdint>

#include <sinter/exec/context_state.hpp>

// All that Sinter asks of VkFFT: a transform along one axis, in the memory of one part.

namespace sinter::detail {

/// A transform of the middle axis of a row-major block of `outer` x `length` x `inner`.
struct fft_pass {
    std::int64_t outer = 1;
    std::int64_t length = 1;
    std::int64_t inner = 1;
    bool is_double = false;
    bool is_inverse = false;
    bool is_real = false;  ///< Between `length` real numbers and `length / 2 + 1` complex ones.
};

/// Whether VkFFT can be trusted with this pass as a real one. It can with any complex one.
bool has_real_fft(const fft_pass& pass);

/// For a locked context, and a length above 1. A complex pass may work in place. An inverse real
/// one spoils `from`, whose first and last frequencies must be real.
void enqueue_fft(part_state& device, const fft_pass& pass, const buffer& from, const buffer& to);

}  // namespace sinter::detail
