#pragma once

#include <bitset>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include <sinter/graph/faults.hpp>

// A kernel that can fault gets words of device memory to set. The host tracks which arrays depend
// on which words, and looks at them only when such an array is read, at `finish()`, or when the
// words run out.

namespace sinter::detail {

class context_state;
class storage;
class tape;

inline constexpr std::size_t fault_word_count = 1024;

/// A fault that did happen.
struct fault {
    int kinds = 0;
    std::exception_ptr failure = {};  ///< Instead: why a recorded statement never ran.
    bool is_reported = false;         ///< By some read, so `finish()` need not.
    bool is_forgiven = false;         ///< By `finish()`, so no read does.
};

/// The words handed out between two looks at them.
struct fault_round {
    bool is_closed = false;
    std::vector<std::pair<std::size_t, std::shared_ptr<fault>>> found;
};

/// The faults that an array's values may come from.
struct suspicion {
    struct words_of_round {
        std::shared_ptr<fault_round> round;
        std::bitset<fault_word_count> words;
    };

    std::shared_ptr<const words_of_round> open;
    std::shared_ptr<fault> known;

    explicit operator bool() const { return open || known; }
};

/// Guarded by the context's mutex.
class fault_ledger {
public:
    /// Hands out the words of a tape that is about to run, and returns the first.
    std::size_t reserve(context_state& state, std::size_t words);

    /// Passes suspicion from each statement's inputs to its outputs.
    void follow(const fault_plan& plan, std::size_t first_word, const tape& recorded);

    /// The same for a kernel that we cannot see into: each output may depend on every array.
    static void follow(std::span<storage* const> arrays, std::span<storage* const> outputs);

    /// Makes the next read of each array throw the exception being handled, which has cost it a
    /// statement.
    void blame(std::span<storage* const> arrays, bool is_reported);

    /// Throws `range_error`, once, if the array's values come from a fault.
    void report(context_state& state, suspicion& suspect);

    /// Throws `range_error` for the faults that no read has reported, and forgives them all.
    void report_all(context_state& state);

private:
    void close_round(context_state& state);
    void forget_orphans();

    std::shared_ptr<fault_round> round_;
    std::size_t used_words_ = 0;
    std::vector<std::shared_ptr<fault>> faults_;
    fault orphaned_;  ///< The unreported faults whose arrays are gone.
};

}  // namespace sinter::detail
