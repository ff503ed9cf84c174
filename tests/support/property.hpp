#pragma once

#include <functional>

#include "support/values.hpp"

namespace sinter_test {

/// Checks `property` on random engines that RapidCheck seeds. `effort` grows from case to case up
/// to `max_effort`, and is what shrinks after a failure. The seed is fixed, so that runs repeat and
/// their kernels stay cached; RC_PARAMS="seed=7 max_success=1000" explores further.
void check_property(
    int cases, std::size_t max_effort,
    const std::function<testing::AssertionResult(random_engine&, std::size_t effort)>& property);

}  // namespace sinter_test
