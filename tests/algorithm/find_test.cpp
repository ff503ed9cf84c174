#include <complex>
#include <functional>
#include <numeric>

#include "support/ordered.hpp"

namespace sinter_test::finding {
namespace {

using namespace ordered;

SINTER_TEST_SUITE(Find);
SINTER_TEST_SUITE(Search);
SINTER_TEST_SUITE(IsSorted);
SINTER_TEST_SUITE(AdjacentDifference);

TEST_P(Find, GivesTheFirstPositionOrTheSize) {
    for (const floats& input : varied_floats()) {
        const sn::vector<float> x(input);
        for (const float wanted : {2.0F, -0.0F, 15.0F, not_a_number, 0.5F})
            EXPECT_EQ(find(x, wanted).get(), std::ranges::find(input, wanted) - input.begin());
    }
}

TEST_P(Find, TakesAMaskOfAnyShapeInsideFuse) {
    const sn::matrix<int> x = {{0, 1, 7}, {3, 4, 9}};
    EXPECT_EQ(sn::fuse([&] { return find(transpose(x) > 3); }).get(), 3);
}

TEST_P(Find, MismatchStopsAtTheShorterInput) {
    for (const floats& a : varied_floats())
        for (const floats& b : {floats{2, 2}, a})
            EXPECT_EQ(mismatch(sn::vector<float>(a), sn::vector<float>(b)).get(),
                      std::ranges::mismatch(a, b).in1 - a.begin());
    const sn::matrix<int> x = {{0, 1, 2}, {3, 2, 9}};
    EXPECT_EQ(mismatch(x, sn::arange(100) - 0.5, std::greater<>()).get(), 4);
}

void expect_search(const floats& text, const floats& pattern) {
    EXPECT_EQ(search(sn::vector<float>(text), sn::vector<float>(pattern)).get(),
              std::ranges::search(text, pattern).begin() - text.begin());
}

TEST_P(Search, AgreesWithTheStandardLibrary) {
    for (const floats& text : varied_floats())
        for (const floats& pattern : {floats(), floats{2}, floats{14, 15}, floats(17, 2), text})
            expect_search(text, pattern);
    expect_search(counting<float>(60), tabulate<float>(17, [](int i) { return i + 30; }));
}

TEST_P(Search, SlowFindsShortAndLongPatternsAtEveryStart) {
    for (const std::size_t length : {1U, 16U, 17U}) {
        floats pattern(length, -0.0F);
        pattern.back() = 1;
        for (std::size_t at = 0; at != 52; ++at) {
            floats text(52);
            text[at] = 1;
            expect_search(text, pattern);
        }
    }
}

TEST_P(Search, ComparesInTheCommonType) {
    const sn::matrix<std::uint8_t> text = {{1, 0, 1}, {0, 2, 0}};
    EXPECT_EQ(search(text, sn::vector<int>{1, 0, 2}).get(), 2);
    EXPECT_EQ(search(text, sn::vector<int>{1, 256}).get(), 6);
}

// Comparing at every start would take 10^12 steps.
TEST_P(Search, SlowRepetitiveTextTakesLinearWork) {
    const sn::vector<float> text = sn::arange(3'000'000) == 2'900'000;
    const sn::vector<float> pattern = sn::arange(1'000'000) == 950'000;
    EXPECT_EQ(search(text, pattern).get(), 1'950'000);
}

TEST_P(IsSorted, FollowsTheOrderOfTheSorts) {
    for (const floats& input : varied_floats())
        for (const floats& host : {input, sorted_by(rises, input), sorted_by(falls, input)}) {
            const sn::vector<float> x(host);
            EXPECT_EQ(is_sorted(x).get(), std::ranges::is_sorted(host, rises));
            EXPECT_EQ(is_sorted_until(x, sn::descending).get(),
                      std::ranges::is_sorted_until(host, falls) - host.begin());
        }
}

TEST_P(IsSorted, TakesComparatorsAndRecords) {
    const sn::matrix<int> x = {{0, -1, 1}, {-2, 1, 3}};
    EXPECT_EQ(is_sorted_until(x, [](auto a, auto b) { return abs(a) < abs(b); }).get(), 4);
    const sn::vector<std::complex<float>> z = {{0, 5}, {1, 2}, {1, 3}, {1, 3}, {1, 2}};
    EXPECT_EQ(is_sorted_until(z).get(), 4);
}

TEST_P(AdjacentDifference, AgreesWithTheStandardLibrary) {
    for (const floats& input : varied_floats()) {
        floats expected(input.size());
        std::adjacent_difference(input.begin(), input.end(), expected.begin());
        EXPECT_TRUE(holds(adjacent_difference(sn::vector<float>(input)), expected));
    }
}

TEST_P(AdjacentDifference, PromotesAndAppliesTheOperationOnlyToPairs) {
    const sn::matrix<std::uint8_t> bytes = {{200, 1}, {4, 4}};
    EXPECT_TRUE(holds(adjacent_difference(bytes), {200, -199, 3, 0}));
    const sn::vector<int> x = {0, 2, 1};
    const auto inverse_ratio = [](auto next, auto previous) { return 8 * previous / next; };
    EXPECT_TRUE(holds(adjacent_difference(x, inverse_ratio), {0, 0, 16}));
}

}  // namespace
}  // namespace sinter_test::finding
