#pragma once

// Loads and stores of records. Memory is moved as vectors of words, each as wide as the record's
// widest component, and the words are dealt out to lanes and components in registers.

#include <sinter/codegen/emitter.hpp>

namespace sinter::detail {

lane_value emit_record_load(emitter& out, node_id access);

/// Writes only the components that the statement changes.
void emit_record_store(emitter& out, const output& written);

/// A pointer to a plain value within the element that `index` names.
std::string component_address(const std::string& array, element_type type, const std::string& index,
                              std::size_t component);

}  // namespace sinter::detail
