#include <complex>

#include "support/ordered.hpp"

namespace sinter_test::sorted_search {

struct entry {
    std::int8_t group;
    sn::half weight;
    sn::bfloat16 rest;
};
SINTER_STRUCT(entry, group, weight, rest);

namespace {

using namespace ordered;

SINTER_TEST_SUITE(SearchSorted);
SINTER_TEST_SUITE(Interp);

template <class Order>
void expect_bounds(const Order& order, bool (*host_order)(float, float)) {
    const floats values = mixed_floats(200, 3);
    const sn::vector<float> sought(values);
    for (const floats& input : varied_floats()) {
        const floats sorted = sorted_by(host_order, input);
        const sn::vector<float> table(sorted);
        positions lower;
        positions upper;
        for (const float value : values) {
            const auto run = std::ranges::equal_range(sorted, value, host_order);
            lower.push_back(run.begin() - sorted.begin());
            upper.push_back(run.end() - sorted.begin());
        }
        sn::vector<std::int64_t> left;
        sn::vector<std::int64_t> right;
        sn::tie(left, right) = sn::pack(searchsorted(table, sought, sn::side::left, order),
                                        searchsorted(table, sought, sn::side::right, order));
        EXPECT_TRUE(holds(left, lower));
        EXPECT_TRUE(holds(right, upper));
    }
}

TEST_P(SearchSorted, GivesTheStandardBounds) {
    expect_bounds(sn::ascending, rises);
    expect_bounds(sn::descending, falls);
}

/// Both bounds of every edge value among all the others, as one number.
template <class Element, class Value>
auto mixed_bounds() {
    std::vector<Element> sorted;
    for (const number next : edge_values(detail::element_type_of<Element>))
        if (!std::isnan(real_of(next))) sorted.push_back(next.as<Element>());
    std::ranges::sort(sorted);
    std::vector<Value> values;
    for (const number next : edge_values(detail::element_type_of<Value>))
        if (!std::isnan(real_of(next))) values.push_back(next.as<Value>());
    const auto exact = [](auto value) { return static_cast<long double>(value); };
    positions expected;
    for (const Value value : values) {
        const auto run = std::ranges::equal_range(sorted, exact(value), {}, exact);
        expected.push_back(1000 * (run.begin() - sorted.begin()) + (run.end() - sorted.begin()));
    }
    const sn::vector<Element> table(sorted);
    const sn::vector<Value> sought(values);
    return holds(
        eval(1000 * searchsorted(table, sought) + searchsorted(table, sought, sn::side::right)),
        expected);
}

TEST_P(SearchSorted, ComparesDifferentTypesExactly) {
    EXPECT_TRUE((mixed_bounds<std::uint64_t, std::int32_t>()));
    EXPECT_TRUE((mixed_bounds<std::int64_t, float>()));
    EXPECT_TRUE((mixed_bounds<double, std::uint64_t>()));
}

TEST_P(SearchSorted, TakesAHostNumberInThePrecisionOfTheArray) {
    const sn::vector<float> x = {0, 0.1F, 0.1F, 1};
    const sn::scalar<std::int64_t> after = searchsorted(x, 0.1, sn::side::right);
    EXPECT_EQ(after.get(), 3);
    EXPECT_EQ(searchsorted(sn::arange(10), 2.5).get(), 3);
}

TEST_P(SearchSorted, FusesAndKeepsTheShapeOfTheValues) {
    const sn::vector<sn::half> edges = {1, 3, 5};
    const sn::matrix<int> x = {{0, 1, 2}, {3, 4, 9}};
    sn::matrix<int> bins;
    const std::uint64_t before = ctx.stats().launches;
    sn::fuse([&] {
        const sn::matrix<int> shifted = x + 1;
        bins = 10 * searchsorted(edges, shifted);
    });
    EXPECT_TRUE(holds(bins, {0, 10, 10, 20, 20, 30}));
    EXPECT_LE(ctx.stats().launches - before, ctx.size());
}

TEST_P(SearchSorted, ComparesRecordsMemberByMember) {
    const sn::vector<entry> sorted = {{-1, 9, 0},  {0, -2, 0},           {0, -1, -3},
                                      {0, -1, -2}, {0, not_a_number, 0}, {1, 0, 0}};
    EXPECT_TRUE(holds(eval(searchsorted(sorted, sorted)), counting<std::int64_t>(6)));
}

TEST_P(Interp, FollowsNumPy) {
    const sn::vector<float> xp = {0, 1, 1, 3, 4, 5, 6};
    const sn::vector<float> fp = {10, 20, 30, 50, infinity, infinity, 7};
    const sn::vector<float> x = {-infinity, -1,  -0.0F, 0.25, 1, 2,           3,
                                 3.5,       4.5, 5.5,   6,    7, not_a_number};
    EXPECT_TRUE(holds(eval(interp(x, xp, fp)), {10, 10, 10, 12.5, 30, 40, 50, infinity, infinity,
                                                infinity, 7, 7, not_a_number}));
    EXPECT_TRUE(
        holds(eval(interp(x, xp, fp, -1, -2.0)),
              {-1, -1, 10, 12.5, 30, 40, 50, infinity, infinity, infinity, 7, -2, not_a_number}));
    const sn::vector<float> one = {1};
    EXPECT_TRUE(
        holds(eval(interp(x, one, one, 0, 2)), {0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 2, 2, not_a_number}));
}

TEST_P(Interp, TakesIntegersExpressionsAndComplexValues) {
    const sn::vector<unsigned> falling = {9, 4, 0};
    const sn::scalar<double> one = interp(1, 2 * sn::arange(3), falling);
    EXPECT_EQ(one.get(), 6.5);

    using complex = std::complex<float>;
    const sn::vector<float> xp = {0, 2};
    const sn::vector<complex> fp = {{0, 4}, {2, 0}};
    const sn::matrix<float> x = {{0.5}, {3}};
    const sn::matrix<complex> y = interp(x, xp, fp);
    EXPECT_EQ(y.to_host(), (std::vector<complex>{{0.5, 3}, {2, 0}}));
}

TEST_P(Interp, NeedsAValueForEachOfSomePoints) {
    const sn::vector<float> none;
    const sn::vector<float> two(2);
    const sn::vector<float> three(3);
    EXPECT_TRUE(throws<sn::shape_error>([&] { interp(two, two, three); }, {"interp", "(2", "(3"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { interp(two, none, none); }, {"at least one"}));
}

}  // namespace
}  // namespace sinter_test::sorted_search
