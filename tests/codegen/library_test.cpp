#include <sinter/codegen/library.hpp>

#include <gtest/gtest.h>

#include "support/source.hpp"

namespace sinter_test {
namespace {

using sinter::detail::library_for;

TEST(Library, CodeThatCallsNothingGetsNothing) { EXPECT_EQ(library_for("a = sin(b);", {}), ""); }

TEST(Library, EachFunctionIsDefinedOnceForEachType) {
    const std::string text =
        library_for("sinter_min_float4(sinter_min_float4(a, b), c) + sinter_min_float(d, e)", {});
    EXPECT_EQ(occurrences(text, "float4 sinter_min_float4("), 1U);
    EXPECT_EQ(occurrences(text, "float sinter_min_float("), 1U);
    EXPECT_EQ(occurrences(text, "sinter_"), 2U);
}

TEST(Library, ACalleeComesBeforeItsCallers) {
    const std::string text = library_for("sinter_quotient_int(a, b) + sinter_modulo_int(a, b)", {});
    EXPECT_EQ(occurrences(text, "int sinter_divisor_int("), 1U);
    EXPECT_LT(text.find("int sinter_divisor_int("), text.find("int sinter_quotient_int("));
}

}  // namespace
}  // namespace sinter_test
