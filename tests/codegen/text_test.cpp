#include <sinter/codegen/text.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <limits>

#include "support/values.hpp"

namespace sinter_test {
namespace {

using detail::lane_type;

TEST(Text, TypesHaveOpenClsNames) {
    EXPECT_EQ(lane_type{element_type::int64}.name(), "long");
    EXPECT_EQ((lane_type{element_type::uint8, 16}).name(), "uchar16");
    EXPECT_EQ((lane_type{element_type::boolean, 4}).name(), "int4");
    EXPECT_EQ((lane_type{element_type::boolean, 4}).stored().name(), "uchar4");
    EXPECT_EQ(fill("{T} {S} {U} {M} {W}", lane_type{element_type::float64, 2}),
              "double2 double ulong2 long2 2");
}

TEST(Text, FillLeavesOtherBracesAndItsOwnResultsAlone) {
    EXPECT_EQ(detail::fill("f() { {a}{b}; {c} } {", {{"a", "{b}"}, {"b", "2"}}),
              "f() { {b}2; {c} } {");
}

TEST(Text, FloatingLiteralsAreExact) {
    for (const element_type type : {element_type::float32, element_type::float64}) {
        for (const number value : edge_values(type)) {
            if (!std::isfinite(real_of(value))) continue;
            const std::string text = literal(value);
            char* suffix = nullptr;
            const number read = number::of(std::strtod(text.c_str() + 1, &suffix));
            EXPECT_PRED2(same, read, convert(value, element_type::float64)) << text;
            EXPECT_STREQ(suffix, type == element_type::float32 ? "f)" : ")");
        }
    }
}

TEST(Text, SpecialValuesHaveLiterals) {
    EXPECT_EQ(literal(number::of(-std::numeric_limits<double>::infinity())), "((double)-INFINITY)");
    EXPECT_EQ(literal(number::of(std::numeric_limits<float>::quiet_NaN())), "((float)NAN)");
    EXPECT_EQ(literal(number::of(true)), "(-1)");
    EXPECT_EQ(literal(number::of(std::numeric_limits<std::int64_t>::min())),
              "((long)9223372036854775808ul)");
}

TEST(Text, LanesAreNamedInHexadecimal) {
    EXPECT_EQ(detail::lane_suffix(11), ".sb");
    EXPECT_EQ(lane_numbers(lane_type{element_type::int32, 4}), "(int4)(0, 1, 2, 3)");
}

TEST(Text, BlocksAreIndentedByTheirBraces) {
    detail::code_block block;
    block.add("\n  if (a) {\nb;\n      } else {");
    block.add("{c};\n}", {{"c", "d"}});
    EXPECT_EQ(block.text(), "    if (a) {\n        b;\n    } else {\n        d;\n    }\n");
}

}  // namespace
}  // namespace sinter_test
