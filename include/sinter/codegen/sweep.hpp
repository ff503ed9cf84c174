#pragma once

#include <sinter/codegen/emitter.hpp>

namespace sinter::detail {

/// The body of a kernel: the loops of its layout, and within them its outputs and checks.
void emit_sweep(emitter& out);

}  // namespace sinter::detail
