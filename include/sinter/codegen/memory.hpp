#pragma once

#include <sinter/codegen/emitter.hpp>

// Loads and stores at the current position.

namespace sinter::detail {

lane_value emit_load(emitter& out, node_id access);

/// Call only when every value and index of the kernel has been computed.
void emit_store(emitter& out, const output& written);

/// The places of an access's elements in its buffer.
lane_value place_of(emitter& out, node_id access, std::size_t buffer);

void emit_check(emitter& out, const check& tested);

}  // namespace sinter::detail
