#pragma once

#include <functional>

#include "harness/row.hpp"

namespace bench {

using action = std::function<void()>;

namespace peer {
/// Returns when all work started so far is done. Each peer defines it.
void wait();
}  // namespace peer

/// Calls `call` once and has `check` judge the result. Then times it: the median of five batches,
/// each of which ends with `peer::wait`.
figures measure(const action& call, const action& check);

/// Makes `measure` stop after the check.
void skip_timing();

/// How far the process's resident memory rises, at most, while `work` runs.
figures memory_growth(const action& work);

}  // namespace bench
