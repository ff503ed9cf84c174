#include <map>

#include "support/ordered.hpp"

namespace sinter_test::order_statistics {
namespace {

using namespace ordered;

SINTER_TEST_SUITE(TopK);
SINTER_TEST_SUITE(Quantile);
SINTER_TEST_SUITE(Shuffle);

template <class Order = decltype(sn::descending)>
void expect_top(const floats& input, std::size_t k, const Order& order = sn::descending,
                bool (*host_order)(float, float) = falls) {
    positions at = counting<std::int64_t>(input.size());
    const auto value_at = [&](std::int64_t i) { return input[static_cast<std::size_t>(i)]; };
    std::ranges::stable_sort(at, host_order, value_at);
    at.resize(k);
    floats expected;
    for (const std::int64_t i : at) expected.push_back(value_at(i));
    const auto [values, found] = top_k(sn::vector<float>(input), k, order);
    EXPECT_TRUE(holds(values, expected)) << k << " of " << input.size();
    EXPECT_TRUE(holds(found, at)) << k << " of " << input.size();
}

TEST_P(TopK, IsTheStartOfAStableSort) {
    for (const floats& input : varied_floats())
        for (const std::size_t k : {std::size_t{0}, input.size() / 2, input.size()})
            expect_top(input, k);
}

constexpr std::size_t sampled_size = 8192;

TEST_P(TopK, SelectsByASample) {
    ASSERT_NE(detail::plan_top_k(sampled_size, 5).size, 0);
    expect_top(counting<float>(sampled_size), 5);
    expect_top(mixed_floats(sampled_size, 1), 5);
}

TEST_P(TopK, SlowOnBothSidesOfEachThreshold) {
    for (const std::size_t size : {sampled_size - 1, sampled_size})
        for (const floats& input :
             {mixed_floats(size, 1), floats(size, 1), floats(size, not_a_number),
              sorted_by(falls, counting<float>(size))})
            for (const std::size_t k : {std::size_t{1}, size / 4, size / 4 + 1}) {
                expect_top(input, k);
                expect_top(input, k, sn::ascending, rises);
            }
    expect_top(
        tabulate<float>(sampled_size, [](int i) { return i % 1001 - 500; }), 40,
        [](auto a, auto b) { return abs(a) < abs(b); },
        [](float a, float b) { return std::abs(a) < std::abs(b); });
}

TEST_P(TopK, SlowWhenTheSampleMisleads) {
    const detail::top_k_sample plan = detail::plan_top_k(sampled_size, 1000);
    floats input(sampled_size);
    for (const std::int64_t i : sn::rng().integers(0, sampled_size, plan.size).to_host())
        input[static_cast<std::size_t>(i)] = static_cast<float>(i + 1);
    ASSERT_TRUE(
        detail::top_k_candidates(sn::vector<float>(input), 1000, plan, sn::descending).empty());
    expect_top(input, 1000);
}

TEST_P(TopK, TakesAnyShapeInsideFuseAndChecksTheCount) {
    const sn::matrix<float> x = {{1, 9}, {9, 4}};
    const auto [values, at] = sn::fuse([&] { return top_k(x + 1, 3); });
    EXPECT_TRUE(holds(values, {10, 10, 5}));
    EXPECT_TRUE(holds(at, {1, 2, 3}));
    EXPECT_TRUE(throws<sn::range_error>([&] { top_k(x, 5); }, {"top_k", "4", "5"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { top_k(x, -1); }, {"-1"}));
}

TEST_P(Quantile, InterpolatesAndLeavesItsInputAlone) {
    const floats input{8, 1, 4, 2};
    const sn::vector<float> x(input);
    EXPECT_EQ(median(x).get(), 3);
    EXPECT_EQ(quantile(x, 1).get(), 8);
    EXPECT_TRUE(holds(quantile(x, {0.75, 0, 0.25, 1}), {5, 1, 1.75, 8}));
    EXPECT_TRUE(quantile(x, std::vector<double>()).empty());
    EXPECT_TRUE(holds(x, input));
}

TEST_P(Quantile, BearsSpecialValues) {
    const auto median_of = [](const floats& input) {
        return median(sn::vector<float>(input)).get();
    };
    constexpr float largest = std::numeric_limits<float>::max();
    EXPECT_EQ(median_of({7}), 7);
    EXPECT_EQ(median_of({infinity, 1, -infinity}), 1);
    EXPECT_EQ(median_of({1, -infinity}), -infinity);
    EXPECT_EQ(median_of({infinity, infinity}), infinity);
    EXPECT_EQ(median_of({largest, -largest}), 0);
    EXPECT_EQ(median_of({largest, largest}), largest);
    EXPECT_TRUE(std::isnan(median_of({1, -not_a_number, 2, 3, 4})));
    EXPECT_TRUE(
        holds(quantile(sn::vector<float>{not_a_number, 1}, {0, 1}), {not_a_number, not_a_number}));
}

TEST_P(Quantile, GivesDoubleForIntegersAlongAnAxis) {
    const sn::matrix<int> x = {{5, 0, 2}, {2, 9, 2}};
    EXPECT_TRUE(holds(median(x, sn::axis{0}), {3.5, 4.5, 2}));
    const sn::matrix<double> rows =
        sn::fuse([&] { return quantile(x, 0.75, sn::axis{-1}, sn::keepdims); });
    EXPECT_EQ(rows.extent(0), 2);
    EXPECT_TRUE(holds(rows, {3.5, 5.5}));
}

TEST_P(Quantile, ChecksItsArguments) {
    const sn::vector<float> x(3);
    EXPECT_TRUE(throws<sn::range_error>([&] { quantile(x, 50); }, {"0 to 1", "50"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { quantile(x, {0.5, not_a_number}); }, {"nan"}));
    EXPECT_TRUE(throws<sn::shape_error>([] { median(sn::vector<float>()); }, {"at least one"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { median(x, sn::axis{1}); }));
}

TEST_P(Shuffle, DependsOnlyOnTheSeedAndTheStream) {
    constexpr std::size_t size = 300;
    sn::rng random(7);
    sn::rng twin(7);
    for (int call = 0; call != 2; ++call) {
        const std::vector<std::uint64_t> keys = twin.bits<std::uint64_t>(size).to_host();
        floats expected = counting<float>(size);
        sn::vector<float> x(expected);
        std::ranges::sort(expected, {}, [&](float i) { return keys[static_cast<std::size_t>(i)]; });
        shuffle(x, random);
        EXPECT_TRUE(holds(x, expected));
    }
    sn::vector<float> none;
    shuffle(none, random);
    EXPECT_TRUE(none.empty());
}

TEST_P(Shuffle, MovesWholeRowsOfAView) {
    sn::matrix<int> x = reshape(sn::arange(40), 20, 2);
    sn::rng random(1);
    sn::fuse([&] { shuffle(x(sn::range(1, sn::_)), random); });
    std::vector<int> got = x.to_host();
    EXPECT_EQ(got[0], 0);
    for (std::size_t i = 0; i != got.size(); i += 2) EXPECT_EQ(got[i] + 1, got[i + 1]);
    EXPECT_NE(got, counting<int>(40));
    std::ranges::sort(got);
    EXPECT_EQ(got, counting<int>(40));
}

TEST_P(Shuffle, SlowEveryOrderIsAsLikely) {
    const sn::vector<float> x = {1, 2, 3};
    sn::rng random(1);
    std::map<floats, int> counts;
    for (int draw = 0; draw != 1200; ++draw) ++counts[permutation(x, random).to_host()];
    EXPECT_EQ(counts.size(), 6);
    for (const auto& [order, count] : counts) EXPECT_NEAR(count, 200, 60);
}

}  // namespace
}  // namespace sinter_test::order_statistics
