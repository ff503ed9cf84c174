#pragma once

#include <sinter/codegen/emitter.hpp>

namespace sinter::detail {

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). The key is the seed; the counter is the
/// block's number, then the stream. A block gives four 32-bit values or two 64-bit ones.
lane_value emit_random_bits(emitter& out, const node& random);

}  // namespace sinter::detail
