#include <sinter/base/number.hpp>

#include <gtest/gtest.h>

#include "support/errors.hpp"
#include "support/model.hpp"

namespace sinter_test {
namespace {

TEST(Number, KeepsItsBytesFirstAndTheRestZero) {
    EXPECT_EQ(number::of(std::int8_t{-1}).bits, 0xffU);
    EXPECT_EQ(number::of(-0.0F).bits, 0x80000000U);
    EXPECT_EQ(number::of(std::int16_t{-5}).as<std::int16_t>(), -5);
}

TEST(Number, ConvertsAsTheModelDoes) {
    for (const element_type from : all_types)
        for (const element_type to : all_types)
            for (const number value : edge_values(from))
                EXPECT_PRED2(same, convert(value, to), model::cast(value, to)) << describe(value);
}

TEST(Number, ConvertsExactlyOrThrows) {
    for (const element_type from : all_types) {
        for (const element_type to : all_types) {
            if (is_floating(from) || is_floating(to)) continue;
            for (const number value : edge_values(from)) {
                SCOPED_TRACE(describe(value) + " to " + to_string(to));
                const number wrapped = model::cast(value, to);
                if (real_of(wrapped) == real_of(value))
                    EXPECT_PRED2(same, convert_exactly(value, to), wrapped);
                else
                    EXPECT_TRUE(throws<sn::range_error>([&] { convert_exactly(value, to); }));
            }
        }
    }
}

TEST(Number, AMisfitNamesTheValueAndTheType) {
    EXPECT_TRUE(throws<sn::range_error>(
        [] { convert_exactly(number::of(300), element_type::uint8); }, {"300", "uint8_t"}));
}

}  // namespace
}  // namespace sinter_test
