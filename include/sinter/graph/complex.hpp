#pragma once

// Complex arithmetic and the functions of <complex>, as formulas over the two parts.

#include <sinter/graph/symbol.hpp>

namespace sinter::detail {

/// The operands have one precision, and one of two may be real. With one operand, `b` is unused.
symbol on_complex(op code, symbol a, symbol b);

}  // namespace sinter::detail
