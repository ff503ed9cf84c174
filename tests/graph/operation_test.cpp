#include <sinter/graph/operation.hpp>

#include <gtest/gtest.h>

#include "support/model.hpp"

namespace sinter_test {
namespace {

TEST(Operation, EveryTypeRuleIsTheModelsOnEveryType) {
    for (const op code : all_operations()) {
        const std::size_t arity = arity_of(code);
        std::size_t count = 1;
        for (std::size_t k = 0; k != arity; ++k) count *= all_types.size();
        for (std::size_t serial = 0; serial != count; ++serial) {
            types given;
            for (std::size_t rest = serial; given.size() != arity; rest /= all_types.size())
                given.push_back(all_types[rest % all_types.size()]);
            if (!model::accepts(code, given)) continue;
            detail::operand_types padded{given[0], given[0], given[0]};
            std::ranges::copy(given, padded.begin());
            ASSERT_EQ(types_of(code, padded).result, model::result_type(code, given))
                << name_of(code) << " of " << testing::PrintToString(given);
        }
    }
}

TEST(Operation, OnlyIntegerOperationsRefuseFloatingOperands) {
    for (const op code : all_operations()) {
        const types floats(arity_of(code), element_type::float32);
        EXPECT_EQ(needs_integers(info_of(code).rule), !model::accepts(code, floats))
            << name_of(code);
    }
}

TEST(Operation, TheTableEndsWhereTheStructuralCodesBegin) {
    EXPECT_TRUE(is_elementwise(all_operations().back()));
    EXPECT_EQ(static_cast<std::size_t>(op::cast), detail::operation_table.size());
}

}  // namespace
}  // namespace sinter_test
