#pragma once

#include <memory>

#include <sinter/exec/context.hpp>
#include <sinter/linalg/sparse_pattern.hpp>

namespace sinter::detail {

struct sparse_storage;

/// Chooses how the devices hold a matrix, and sends it there. There is a value for each entry.
std::shared_ptr<const sparse_storage> lay_out(const context& owner, const sparse_pattern& pattern,
                                              element_type type, const void* values);

}  // namespace sinter::detail
