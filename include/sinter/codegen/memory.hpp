#pragma once

#include <sinter/codegen/emitter.hpp>

// Loads and stores at the current position.

namespace sinter::detail {

lane_value emit_load(emitter& out, node_id access);

/// Call only when every value and index of the kernel has been computed.
void emit_store(emitter& out, const output& written);

/// The places of an access's elements in its buffer.
lane_value place_of(emitter& out, node_id access, std::size_t buffer);

/// Whether the access is to the vector at `i`, which is aligned and whole.
bool is_padded(const emitter& out, node_id access);

/// The statement that stores a vector with a function of the library, or else streams it.
std::string vector_store(emitter& out, std::size_t buffer, const std::string& pointer,
                         const lane_value& value, std::string_view function);

/// Scatters one component of an output.
void emit_scatter(emitter& out, const output& written, const lane_value& part,
                  std::size_t component);

void emit_check(emitter& out, const check& tested);

}  // namespace sinter::detail
