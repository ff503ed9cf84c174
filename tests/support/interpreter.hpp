#pragma once

#include <set>
#include <utility>

#include "support/tape.hpp"

// Runs programs on the host, so that a pass can be checked by what the program computes.

namespace sinter_test {

struct recorded_run {
    tape_values values;
    /// The statement and the output, wherever a value that was used divided by zero.
    std::set<std::pair<std::size_t, std::size_t>> faults;
};

/// What a tape means: each statement reads all that it needs before it writes.
recorded_run run_as_recorded(const tape& recorded);

struct kernel_run {
    tape_values values;
    std::set<std::size_t> fault_words;
};

/// What a device would do: each position is written before the next is read, unless the output is
/// renamed, and faults are only what the checks find.
kernel_run run_as_kernels(const detail::program& work, const tape_values& initial);

/// Whether the two programs leave the same values in every array that can be observed.
testing::AssertionResult computes_the_same(const detail::program& work, const tape& recorded);

}  // namespace sinter_test
