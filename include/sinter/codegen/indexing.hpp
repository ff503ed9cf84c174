#pragma once

#include <sinter/codegen/emitter.hpp>

// Index arithmetic. It keeps track of which values are runs, so that their loads are vector loads.

namespace sinter::detail {

/// For the nodes from `index_add` to `checked`.
lane_value emit_index(emitter& out, const node& index);

lane_value add_indices(emitter& out, const lane_value& a, const lane_value& b);

/// The lanes `first`, `first` + 1 and so on, held within [low, high). `is_whole` says that none had
/// to be.
lane_value run_within(lane_type type, const std::string& first, const std::string& low,
                      const std::string& high, const std::string& is_whole);

/// The mask of the lanes of that run that lie within it.
std::string lanes_within(lane_type type, const std::string& first, const std::string& low,
                         const std::string& high);

}  // namespace sinter::detail
