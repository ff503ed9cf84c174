#pragma once

#include <sinter/codegen/emitter.hpp>

// Loads and stores at the current position.

namespace sinter::detail {

lane_value emit_load(emitter& out, node_id access);

/// Computes all the outputs and checks of the kernel, and only then writes any of them.
/// `live_lanes` is the mask of the lanes that are not padding.
void emit_effects(emitter& out, const std::string& live_lanes);

}  // namespace sinter::detail
