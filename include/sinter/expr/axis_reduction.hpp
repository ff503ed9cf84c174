#pragma once

#include <sinter/expr/lowering.hpp>

// A reduction along axes is a loop inside the statement that uses it, wherever that is fast:
//
// - A short axis, or one with many outputs beside it, is a serial loop in each lane.
// - A long last axis is folded by a team of work-items. If the result is broadcast back along that
//   axis, the team folds its row once and then goes on along it.
// - With few outputs, or along the axis that parts split, earlier statements first fold chunks of
//   the axis into arrays of totals.
//
// A result that would be computed again for each use goes to a temporary.

namespace sinter::detail {

node_id lower_axis_reduction(statement_writer& writer, const term& fold, const frame& at);

}  // namespace sinter::detail
