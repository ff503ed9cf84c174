#pragma once

#include <sinter/codegen/emitter.hpp>

// Loads and stores at the current position.

namespace sinter::detail {

lane_value emit_load(emitter& out, node_id access);

/// Call only when every value of the kernel has been computed.
void emit_store(emitter& out, const output& written);

/// `live_lanes` is the mask of the lanes that are not padding.
void emit_check(emitter& out, const check& tested, const std::string& live_lanes);

}  // namespace sinter::detail
