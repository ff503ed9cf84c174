#include <functional>
#include <iterator>

#include "support/ordered.hpp"

namespace sinter_test::merging {
namespace {

using namespace ordered;

SINTER_TEST_SUITE(Merge);

/// The signs of zeros show which input, and which of its ties, each result came from.
template <class Operation, class Model>
void expect_for_all_pairs(bool (*order)(float, float), Operation operation, Model model) {
    std::vector<floats> inputs{{}, {2}, floats(31, 2), mixed_floats(17, 1), mixed_floats(300, 2)};
    inputs.push_back({0.0F, -0.0F, -0.0F, 0.0F, 0.0F, -0.0F, 0.0F});
    for (floats& input : inputs) input = sorted_by(order, input);
    for (const floats& a : inputs)
        for (const floats& b : inputs) {
            floats expected;
            model(a, b, std::back_inserter(expected), order);
            EXPECT_TRUE(holds(operation(sn::vector<float>(a), sn::vector<float>(b)), expected))
                << a.size() << " and " << b.size() << " elements";
        }
}

#define EXPECT_AS_STANDARD(name, order, host_order)                                     \
    expect_for_all_pairs(                                                               \
        host_order, [](const auto& a, const auto& b) { return sn::name(a, b, order); }, \
        std::ranges::name)

TEST_P(Merge, IsStable) {
    EXPECT_AS_STANDARD(merge, sn::ascending, rises);
    EXPECT_AS_STANDARD(merge, sn::descending, falls);
}

TEST_P(Merge, SetOperationsFollowTheRulesOfMultisets) {
    EXPECT_AS_STANDARD(set_union, sn::ascending, rises);
    EXPECT_AS_STANDARD(set_intersection, sn::ascending, rises);
    EXPECT_AS_STANDARD(set_difference, sn::ascending, rises);
    EXPECT_AS_STANDARD(set_symmetric_difference, sn::descending, falls);
}

TEST_P(Merge, KeepsSignsBesideUnsignedIntegersInsideFuse) {
    const sn::matrix<int> a = {{-2, 0}, {4, 6}};
    const sn::vector<unsigned> b = {3, 4'000'000'000};
    EXPECT_TRUE(
        holds(sn::fuse([&] { return set_union(a - 1, b); }), {-3, -1, 3, 5, 4'000'000'000}));
}

TEST_P(Merge, CarriesValues) {
    const sn::vector<float> a = {1, 2, 2, 5};
    const sn::vector<float> b = {0, 2, 7};
    const auto [keys, values] = merge_by_key(a, sn::arange(4), b, sn::arange(10, 13));
    EXPECT_TRUE(holds(keys, {0, 1, 2, 2, 2, 5, 7}));
    EXPECT_TRUE(holds(values, {10, 0, 1, 2, 11, 3, 12}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { merge_by_key(a, b, b, a); }, {"merge_by_key"}));
}

TEST_P(Merge, TakesAComparator) {
    const sn::vector<int> a = {-1, 2, -5};
    const sn::vector<int> b = {1, -2, 3};
    EXPECT_TRUE(
        holds(merge(a, b, [](auto x, auto y) { return abs(x) < abs(y); }), {-1, 1, 2, -2, 3, -5}));
}

TEST_P(Merge, UnsortedInputIsNoFault) {
    const sn::vector<float> a(mixed_floats(100, 1));
    const sn::vector<float> b(mixed_floats(50, 2));
    EXPECT_GE(set_union(a, b).to_host().size(), a.size());
}

TEST_P(Merge, StaysOnTheContextOfItsInputs) {
    const sn::vector<float> a(ctx, {1, 3});
    const sn::vector<float> none(ctx, 0);
    sn::set_default_context(fresh_context(layout::one_device));
    EXPECT_EQ(set_symmetric_difference(a, a).context(), ctx);
    EXPECT_EQ(set_union(none, a).context(), ctx);
}

}  // namespace
}  // namespace sinter_test::merging
