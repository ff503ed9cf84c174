#include "support/grid.hpp"

// Extents, offsets and steps are arguments. Within one class of kernel they build nothing new.

namespace sinter_test {
namespace {

using sn::_;
using sn::range;

/// `statement(a, k)` for several k, each on a matrix of another shape with long rows.
template <class Statement>
testing::AssertionResult builds_only_at_first(const sn::context& ctx, Statement statement) {
    std::uint64_t programs = 0;
    for (const int k : {3, 0, 1, 2, 8, 13}) {
        auto a = numbered(36 + 3 * k, 64 + k);
        statement(a, k);
        if (programs == 0) programs = programs_of(ctx);
        if (programs_of(ctx) != programs) return testing::AssertionFailure() << "built for " << k;
    }
    return testing::AssertionSuccess();
}

SINTER_TEST_SUITE(ViewBuilds);

TEST_P(ViewBuilds, Slices) {
    EXPECT_TRUE(builds_only_at_first(
        ctx, [](auto& a, int k) { eval(a(range(k, _, k + 1), range(2 * k, -1))); }));
    EXPECT_TRUE(builds_only_at_first(ctx, [](auto& a, int k) { a(_, k) = k; }));
}

TEST_P(ViewBuilds, TranspositionAndBroadcasting) {
    EXPECT_TRUE(builds_only_at_first(ctx, [](auto& a, int k) { eval(transpose(a) + a(_, k)); }));
}

TEST_P(ViewBuilds, StencilsAndPadding) {
    EXPECT_TRUE(builds_only_at_first(ctx, [](auto& a, int k) {
        a = neighbor(a, {k + 1, 5 - k}, sn::edge::wrap);
    }));
    EXPECT_TRUE(builds_only_at_first(
        ctx, [](auto& a, int k) { eval(pad(a, k + 1, sn::edge::constant(k))); }));
    EXPECT_TRUE(builds_only_at_first(ctx, [](auto& a, int k) {
        eval(convolve(a[k], std::vector{k, 1, -k}));
    }));
}

TEST_P(ViewBuilds, GathersAndAxisReductions) {
    EXPECT_TRUE(builds_only_at_first(ctx, [](auto& a, int k) { eval(a[numbered(k + 2)]); }));
    EXPECT_TRUE(builds_only_at_first(ctx, [](auto& a, int) { eval(sum(a, sn::axis{1})); }));
}

}  // namespace
}  // namespace sinter_test
