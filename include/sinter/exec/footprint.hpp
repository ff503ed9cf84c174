#pragma once

#include <sinter/exec/tape.hpp>

namespace sinter::detail {

/// The elements that an access can meet while its statement runs over some positions of a space,
/// which must be whole slices of its first axis. It is exact for slices and stencils, and never too
/// small. Aliasing and exchange both work from this.
interval footprint(const tape& recorded, node_id access, const extents& space, interval positions);

/// Whether two accesses of one array, over a whole space, can meet the same element.
bool may_overlap(const tape& recorded, node_id a, node_id b, const extents& space);

}  // namespace sinter::detail
