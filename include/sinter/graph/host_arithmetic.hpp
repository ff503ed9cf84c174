#pragma once

#include <array>
#include <optional>

#include <sinter/base/number.hpp>
#include <sinter/graph/operation.hpp>

namespace sinter::detail {

/// An operation on host values, by the rules that kernels follow. Unused operands repeat the first.
/// Gives nothing for a fault, and for the rarer functions, which are left to a device.
std::optional<number> compute_on_host(op code, std::array<number, 3> operands);

}  // namespace sinter::detail
