#pragma once

#include <sinter/codegen/emitter.hpp>

namespace sinter::detail {

/// The loop of a reduction along axes. It also gives the fold's `total` nodes their values.
lane_value emit_fold(emitter& out, node_id id);

}  // namespace sinter::detail
