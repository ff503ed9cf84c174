#include <limits>

#include "support/grid.hpp"

namespace sinter_test {
namespace {

using detail::edge_rule;
using sn::axis;
namespace edge = sn::edge;

constexpr std::array every_edge_rule{edge_rule::clamp, edge_rule::wrap, edge_rule::reflect,
                                     edge_rule::constant};

modelled counting_grid(const sn::context& ctx, const integers& shape) {
    std::size_t size = 1;
    for (const std::int64_t extent : shape) size *= static_cast<std::size_t>(extent);
    return {ctx, shape, counting<std::int64_t>(size)};
}

SINTER_TEST_SUITE(Stencil);

TEST_P(Stencil, EachRuleIsWhatItsPictureShows) {
    const sn::vector<int> x = {1, 2, 3};
    EXPECT_TRUE(gives(pad(x, 2, edge::clamp), {7}, {1, 1, 1, 2, 3, 3, 3}));
    EXPECT_TRUE(gives(pad(x, 2, edge::wrap), {7}, {2, 3, 1, 2, 3, 1, 2}));
    EXPECT_TRUE(gives(pad(x, 2, edge::reflect), {7}, {3, 2, 1, 2, 3, 2, 1}));
    EXPECT_TRUE(gives(pad(x, 2), {7}, {0, 0, 1, 2, 3, 0, 0}));
    EXPECT_TRUE(gives(pad(x, {{0, 1}}, edge::constant(9)), {4}, {1, 2, 3, 9}));
    EXPECT_TRUE(gives(neighbor(x, 1), {3}, {2, 3, 3}));
    EXPECT_TRUE(gives(neighbor(numbered(3, 2), {1, 0}, edge::wrap), {3, 2}, {2, 3, 4, 5, 0, 1}));
}

TEST_P(Stencil, OffsetsMayPassTheExtent) {
    for (const edge_rule rule : every_edge_rule) {
        for (const std::int64_t n : {1, 2, 5, 50}) {
            const modelled x = counting_grid(ctx, {n});
            for (const std::int64_t far : {0 * n, n - 1, n, n + 1, 2 * n - 2, 2 * n, 7 * n + 3})
                for (const std::int64_t offset : {far, -far})
                    ASSERT_TRUE(x.shifted({offset}, rule).evaluated().matches_model());
        }
    }
}

TEST_P(Stencil, OffsetsMayBeTheLargestIntegers) {
    const auto x = numbered(5);
    constexpr auto huge = std::numeric_limits<std::int64_t>::max();  // 2 modulo 5, 7 modulo 8
    EXPECT_TRUE(gives(neighbor(x, huge), {5}, {4, 4, 4, 4, 4}));
    EXPECT_TRUE(gives(neighbor(x, huge, edge::wrap), {5}, {2, 3, 4, 0, 1}));
    EXPECT_TRUE(gives(neighbor(x, huge, edge::reflect), {5}, {1, 0, 1, 2, 3}));
    EXPECT_TRUE(gives(roll(x, -huge - 1), {5}, {3, 4, 0, 1, 2}));
}

TEST_P(Stencil, EveryRuleHoldsAlongLongRows) {
    const modelled a = counting_grid(ctx, {11, 37});
    for (const edge_rule rule : every_edge_rule)
        for (const integers& offsets : {integers{1, -1}, {-2, 17}, {12, -36}, {-25, 80}})
            ASSERT_TRUE(a.shifted(offsets, rule).evaluated().matches_model());
}

TEST_P(Stencil, EveryRuleHoldsAtRankSixSlow) {
    const modelled u = counting_grid(ctx, {5, 2, 3, 1, 2, 4});
    for (const edge_rule rule : every_edge_rule)
        ASSERT_TRUE(u.shifted({-1, 1, 4, 1, 0, -2}, rule).evaluated().matches_model());
}

TEST_P(Stencil, PaddingMayPassTheExtent) {
    for (const edge_rule rule : every_edge_rule)
        for (const std::int64_t n : {1, 2, 19})
            for (const std::int64_t width : {n - 1, n, 3 * n + 1})
                ASSERT_TRUE(
                    counting_grid(ctx, {n}).padded({{width, 1}}, rule).evaluated().matches_model());
}

TEST_P(Stencil, OnlyAConstantPadsAnEmptyAxis) {
    const sn::matrix<int> none(0, 2);
    EXPECT_TRUE(gives(pad(none, {{1, 0}, {0, 0}}, edge::constant(4)), {1, 2}, {4, 4}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { pad(none, 1, edge::wrap); }, {"(0, 2)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { pad(none, -1); }, {"-1"}));
    EXPECT_TRUE(gives(neighbor(none, {1, 1}, edge::wrap), {0, 2}, {}));
}

TEST_P(Stencil, AConstantMayBeADeviceScalar) {
    const auto x = numbered(4);
    EXPECT_TRUE(gives(neighbor(x, -1, edge::constant(sum(x))), {4}, {6, 0, 1, 2}));
}

TEST_P(Stencil, RollFollowsNumPy) {
    const auto a = numbered(3, 2);
    EXPECT_TRUE(gives(roll(a, -4, axis{0}), {3, 2}, {2, 3, 4, 5, 0, 1}));
    EXPECT_TRUE(gives(roll(a, 1), {3, 2}, {5, 0, 1, 2, 3, 4}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { roll(a, 1, axis{2}); }, {"axis 2", "(3, 2)"}));
}

TEST_P(Stencil, ConvolveReversesItsKernel) {
    const sn::vector<float> x = {1, 0, 0, 2, 0};
    EXPECT_TRUE(gives(convolve(x, {1, 2, 3}, edge::constant(0)), {5}, {2, 3, 2, 4, 6}));
    EXPECT_TRUE(gives(convolve(x, std::vector{1, 10}, edge::wrap), {5}, {1, 10, 0, 2, 20}));
    const sn::matrix<float> impulse = {{0, 0, 0}, {0, 1, 0}, {0, 0, 0}};
    const auto spread = counting<float>(9);
    EXPECT_TRUE(gives(convolve(impulse, {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}}), {3, 3}, spread));
    EXPECT_TRUE(gives(convolve(impulse, numbered<float>(3, 3)), {3, 3}, spread));
}

TEST_P(Stencil, ConvolveByAnArrayHasTheTypeOfTheirProduct) {
    const sn::vector<double> weight = {1 + 0x1p-40};
    EXPECT_EQ(convolve(sn::vector<float>{1}, weight)[0], 1 + 0x1p-40);
}

TEST_P(Stencil, ConvolveTakesMoreWeightsThanOneKernelCanSlow) {
    const auto x = numbered(150);
    const auto expected = tabulate<int>(150, [](int i) {
        int total = 0;
        for (int k = 0; k != 300; ++k) total += k * ((i + 149 - k + 300) % 150);
        return total;
    });
    EXPECT_TRUE(gives(convolve(x, numbered(300), edge::wrap), {150}, expected));
    EXPECT_TRUE(throws<sn::shape_error>([&] { convolve(x, numbered(1025)); }, {"1024", "(1025)"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { convolve(x, numbered(0)); }, {"(0)"}));
}

}  // namespace
}  // namespace sinter_test
