#pragma once

#include <sinter/expr/term.hpp>

namespace sinter::detail {

/// Writes, or adds, to a `gather` term over an array or a view. Of several writes to one element
/// the last wins. A bad index writes nothing, and is a fault of the array.
void scatter(const term& target, const term& value, bool adds);

}  // namespace sinter::detail
