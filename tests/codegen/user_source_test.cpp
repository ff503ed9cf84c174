#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <sinter/codegen/user_source.hpp>

#include "support/errors.hpp"

namespace {

using namespace sinter::detail;
using sinter_test::throws;
using testing::HasSubstr;

constexpr element_type int32 = element_type::int32;

const user_function* nothing(std::string_view /*name*/) { return nullptr; }

user_function translated(std::string_view body, const function_finder& find = nothing) {
    return translate_function("f", int32, {{"x", int32}, {"t", int32, true}}, body, find);
}

std::string text_of(std::string_view body) { return translated(body).definitions.back(); }

TEST(UserSource, IntegerTypesAndLiteralsKeepTheirWidths) {
    EXPECT_THAT(text_of("std::uint8_t a; int64_t b; unsigned long long c = 1'000'000ULL + 0xfll;"),
                HasSubstr("uchar a; long b; unsigned  long c = 1000000UL + 0xfl;"));
}

TEST(UserSource, QualifiersGoAndKeywordsStay) {
    EXPECT_THAT(text_of("return ::abs(x) + std::abs(x);"), HasSubstr("return  abs(x) + abs(x);"));
}

TEST(UserSource, CommentsLiteralsAndMembersAreLeftAlone) {
    const char* const body = "/* for t[0] */ s.t[1] = '['; // it's t[2], while";
    EXPECT_THAT(text_of(body), HasSubstr(std::string(body) + "\n}"));
    EXPECT_FALSE(translated(body).has_loop);
}

TEST(UserSource, UnclosedTokensEndWithTheBody) {
    for (const char* const body : {"x /* y", "x \"y\\", "x ]", "'"})
        EXPECT_THAT(text_of(body), HasSubstr(body));
}

TEST(UserSource, OnlyTheIndicesOfTablesAreChecked) {
    const std::string at = table_type_name(int32) + "_at(t, (";
    EXPECT_THAT(text_of("return t[own[t[x]]] + t.size + t.size();"),
                HasSubstr("return " + at + "own[" + at + "x))])) + t.size + t.size;"));
}

TEST(UserSource, TheSignaturesAliasesNameTypes) {
    const std::array<std::string_view, 3> spellings{"real", "unsigned", "const T *"};
    const user_function defined = translate_function(
        "f", element_type::float64, {{"x", element_type::uint32}, {"t", int32, true}},
        "real a; unsigned int b; T c;", nothing, spellings);
    EXPECT_THAT(defined.definitions.back(), HasSubstr("double a; unsigned int b; int c;"));
}

TEST(UserSource, CalleesComeFirstAndOnceAndBringTheirLoops) {
    const user_function callee = translated("while (x > 9) x /= 2; return x;");
    std::vector<std::string> asked;
    const user_function caller =
        translated("return a::b::g(::g(x, t), t);", [&](std::string_view name) {
            asked.emplace_back(name);
            return &callee;
        });
    EXPECT_THAT(asked, testing::ElementsAre("a::b::g", "::g"));
    ASSERT_EQ(caller.definitions.size(), 3U);
    EXPECT_EQ(caller.definitions[1], callee.definitions.back());
    EXPECT_THAT(caller.definitions[2], HasSubstr(callee.symbol + "( " + callee.symbol + "(x, t)"));
    EXPECT_TRUE(caller.has_loop);
}

TEST(UserSource, TheSymbolFollowsTheBody) {
    EXPECT_EQ(translated("return 1;").symbol, translated("return 1;").symbol);
    EXPECT_NE(translated("return 1;").symbol, translated("return 2;").symbol);
}

TEST(UserSource, APathWithoutAReturnFailsTheBuild) {
    const auto fails = [](std::string_view body) {
        return translated(body).definitions.at(1).starts_with("#error f ");
    };
    for (const char* const body :
         {"", "x + 1; // return", "if (x) return 1;", "if (x) { return 1; } else if (!x) return 2;",
          "for (int k = 0; k < x; ++k) { return k; }", "if (x) x = 1; else return 2;",
          "do ++x; while (x);"})
        EXPECT_TRUE(fails(body)) << body;
    for (const char* const body :
         {"return x;;", "int a[] = {1, 2}; { return a[x]; }", "struct { int a; } s; return 1;",
          "if ((x)) if (x > 1) return 1; else return 2; else { return 3; }",
          "for (;; ++x) if (x) return 1;", "while (true) { if (++x) return 1; }",
          "switch (x) { default: return 1; }", "do { return 1; } while (x);",
          "_Pragma(\"unroll\") for (int k = 0; k < 4; ++k) { ++x; } return x;",
          "#define DONE return x\nDONE;"})
        EXPECT_FALSE(fails(body)) << body;
}

TEST(UserSource, NamesMustBeIdentifiers) {
    for (const char* const name : {"", "2x", "a b", "a::b"}) {
        EXPECT_TRUE(throws<sinter::build_error>(
            [&] {
                translate_function(name, int32, {{"x", int32}}, "", nothing);
            },
            {name}));
        EXPECT_TRUE(throws<sinter::build_error>(
            [&] {
                translate_function("f", int32, {{name, int32}}, "", nothing);
            },
            {name}));
    }
}

}  // namespace
