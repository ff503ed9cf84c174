#pragma once

#include <sinter/exec/tape.hpp>
#include <sinter/expr/term.hpp>

namespace sinter::detail {

/// Records `dividend / divisor`, or `%`, as multiplications and shifts whose constants are worked
/// out here and passed as arguments (Granlund and Montgomery, "Division by invariant integers using
/// multiplication", 1994). The divisor is not 0, and has the dividend's 32 or 64-bit type.
node_id divide_by_scalar(tape& recorded, op code, node_id dividend, const host_value& divisor);

/// The argument for a host value. Each `piece` is another value that derives from the capture.
node_id captured_argument(tape& recorded, std::uint64_t capture, number value,
                          std::uint32_t piece = 0);

}  // namespace sinter::detail
