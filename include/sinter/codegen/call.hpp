#pragma once

// Calls of users' functions, which take one lane at a time.

#include <sinter/codegen/emitter.hpp>

namespace sinter::detail {

/// The last of the result's parts is the mask of the lanes that indexed a table badly.
lane_value emit_call(emitter& out, const node& call);

/// Whether some function that the nodes call holds a loop.
bool calls_a_loop(const graph& nodes, std::span<const node_id> ids);

/// The OpenCL C of every function that the kernel calls, after their structs and those among
/// `types`.
std::string user_definitions(const emitter& out, std::vector<element_type> types);

}  // namespace sinter::detail
