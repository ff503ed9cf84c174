#include <sinter/graph/schedule.hpp>

#include <gtest/gtest.h>

#include "support/interpreter.hpp"
#include "support/property.hpp"

namespace sinter_test {
namespace {

/// Statements over a few arrays, so that they often depend on each other.
class random_tape {
public:
    random_tape(random_engine& random, std::size_t statements) : random_(random) {
        constexpr std::array<std::uint16_t, 4> flags{
            0, 0, detail::array_unobserved, detail::array_unobserved | detail::array_blank};
        constexpr std::array kinds{element_type::int32, element_type::uint8, element_type::float32};
        for (int k = 0; k != 7; ++k) {
            const std::uint16_t flag = random_choice(flags, random);
            const element_type type = random_choice(kinds, random);
            arrays_.push_back(recorded.array(type, flag));
            if ((flag & detail::array_blank) == 0)
                recorded.values[arrays_.back()] = random_values(type, size, random);
        }
        for (std::size_t s = 0; s != statements; ++s) add_statement();
    }

    static constexpr std::size_t size = 3;
    tape recorded{size};

private:
    void add_statement() {
        shared_.clear();
        if (random_below(8, random_) == 0) {
            // No pass yet separates a partial write from its own statement's reads.
            const node_id target = random_choice(arrays_, random_);
            recorded.assign_reversed(target, recorded.position());
            return;
        }
        std::vector<tape::assignment> outputs(1 + random_below(3, random_));
        for (auto& [array, value] : outputs) {
            array = random_choice(arrays_, random_);
            value = expression(random_below(5, random_));
        }
        recorded.assign(outputs, random_below(8, random_) == 0 ? other_space_ : no_node);
    }

    node_id leaf() {
        switch (random_below(12, random_)) {
            case 0: return recorded.position();
            case 1: return recorded.load_reversed(random_choice(arrays_, random_));
            case 2:
            case 3: return recorded.argument(random_value(element_type::int32, random_));
            default: return recorded.load(random_choice(arrays_, random_));
        }
    }

    node_id expression(std::size_t depth) {
        if (depth == 0) return leaf();
        if (!shared_.empty() && random_below(6, random_) == 0)
            return random_choice(shared_, random_);
        constexpr std::array codes{op::add,    op::subtract,    op::multiply,
                                   op::divide, op::negate,      op::less,
                                   op::where,  op::logical_and, op::logical_or};
        const op code = random_choice(codes, random_);
        std::vector<node_id> operands(arity_of(code));
        for (node_id& operand : operands) operand = expression(depth - 1);
        return shared_.emplace_back(recorded.apply(code, operands));
    }

    random_engine& random_;
    node_id other_space_ = recorded.space(size);
    std::vector<node_id> arrays_;
    std::vector<node_id> shared_;
};

testing::AssertionResult is_scheduled_rightly(const tape& recorded,
                                              const detail::kernel_limits& limits) {
    const auto& [kernels, faults] = make_schedule(recorded.nodes(), limits);
    if (auto result = computes_the_same(kernels, recorded); !result) return result;

    std::set<std::size_t> words;
    for (const auto& [statement, output] : run_as_recorded(recorded).faults)
        words.insert(faults.statements.at(statement).at(output).word.value());
    if (run_as_kernels(kernels, recorded.values).fault_words != words)
        return testing::AssertionFailure() << "other fault words are set";
    return fits(kernels, limits);
}

TEST(Schedule, RandomTapesKeepTheirMeaning) {
    check_property(200, 10, [](random_engine& random, std::size_t statements) {
        return is_scheduled_rightly(random_tape(random, statements).recorded, no_limits);
    });
}

TEST(Schedule, RandomTapesKeepTheirMeaningWithinTightLimits) {
    check_property(200, 10, [](random_engine& random, std::size_t statements) {
        const detail::kernel_limits limits{128 + random_below(64, random),
                                           32 + random_below(64, random)};
        return is_scheduled_rightly(random_tape(random, statements).recorded, limits);
    });
}

TEST(Schedule, AnEmptyTapeIsNoKernel) {
    EXPECT_TRUE(detail::make_schedule({}, no_limits).kernels.statements.empty());
}

}  // namespace
}  // namespace sinter_test
