#include <algorithm>

#include "support/grid.hpp"

// The right side is read first, also where the target is read at other positions.

namespace sinter_test {
namespace {

using sn::_;
using sn::range;

/// Runs a statement on 0, 1, 2, ..., with and without `fuse`.
template <class Statement, class Element>
testing::AssertionResult leaves(int size, Statement statement, Element element) {
    const auto expected = tabulate<int>(static_cast<std::size_t>(size), element);
    auto plain = numbered(size), fused = numbered(size);
    statement(plain);
    sn::fuse([&] { statement(fused); });
    if (plain.to_host() != expected) return holds(plain, expected);
    if (fused.to_host() != expected) return holds(fused, expected) << " inside fuse";
    return testing::AssertionSuccess();
}

void expect_read_first(int n) {
    EXPECT_TRUE(leaves(
        n, [](auto& x) { x = reverse(x); }, [&](int i) { return n - 1 - i; }));
    EXPECT_TRUE(leaves(
        n, [](auto& x) { reverse(x) = x; }, [&](int i) { return n - 1 - i; }));
    EXPECT_TRUE(leaves(
        n, [](auto& x) { x(range(1, _)) = x(range(0, -1)); },
        [](int i) { return std::max(i - 1, 0); }));
    EXPECT_TRUE(leaves(
        n, [](auto& x) { x(range(0, -1)) = x(range(1, _)); },
        [&](int i) { return std::min(i + 1, n - 1); }));
    EXPECT_TRUE(leaves(
        n, [](auto& x) { x = neighbor(x, 1); }, [&](int i) { return std::min(i + 1, n - 1); }));
    EXPECT_TRUE(leaves(
        n, [](auto& x) { x = neighbor(x, -1); }, [](int i) { return std::max(i - 1, 0); }));
}

SINTER_TEST_SUITE(Overlap);

TEST_P(Overlap, IsReadFirst) { expect_read_first(1001); }
TEST_P(Overlap, IsReadFirstAtAMillionSlow) { expect_read_first(1 << 20); }

TEST_P(Overlap, OfAMatrixWithItself) {
    constexpr int side = 40;
    EXPECT_TRUE(leaves(
        side * side,
        [](auto& x) {
            auto a = reshape(x, side, side);
            a = transpose(a);
        },
        [](int i) { return i % side * side + i / side; }));
    EXPECT_TRUE(leaves(
        side * side, [](auto& x) { reshape(x, side, side) -= x(range(0, side)); },
        [](int i) { return i / side * side; }));
}

TEST_P(Overlap, SwapsViewsThatInterleave) {
    constexpr int n = 202;
    EXPECT_TRUE(leaves(
        n, [](auto& x) { swap(x(range(0, _, 2)), x(range(1, _, 2))); },
        [](int i) { return i ^ 1; }));
    EXPECT_TRUE(leaves(
        n, [](auto& x) { swap(x(range(0, _, 2)), x(range(_, _, -2))); },
        [](int i) { return n - 1 - i; }));
}

TEST_P(Overlap, TargetsThatInterleaveAcrossPartsKeepBothWrites) {
    const auto swap_columns = [](auto& x) {
        auto columns = transpose(reshape(x, 6, 70));
        swap(columns(range(0, _, 2)), columns(range(1, _, 2)));
    };
    EXPECT_TRUE(leaves(420, swap_columns, [](int i) { return i ^ 1; }));
}

TEST_P(Overlap, TheLaterTargetOfATieWins) {
    EXPECT_TRUE(leaves(
        100, [](auto& x) { sn::tie(x(range(0, 60)), x(range(40, _))) = sn::pack(-1, -2); },
        [](int i) { return i < 40 ? -1 : -2; }));
}

TEST_P(Overlap, StatementsInsideFuseSeeEachOthersWrites) {
    constexpr int n = 300;
    const auto steps = [](auto& x) {
        x += 1;
        const sn::vector<int> ahead = neighbor(x, 1, sn::edge::wrap);
        x = 0;
        x(range(0, _, 2)) = ahead(range(0, _, 2));
        x += reverse(x);
    };
    EXPECT_TRUE(leaves(n, steps, [](int i) { return (i % 2 == 0 ? i : n - 1 - i) + 2; }));
}

TEST(OverlapCost, ATemporaryIsUsedOnlyWhereElementsMeet) {
    const sn::context ctx = shared_context(layout::one_device);
    sn::matrix<int> a(ctx, 10, 8);
    const auto launches_of = [&](const auto& statement) {
        const auto before = ctx.stats().launches;
        statement();
        return ctx.stats().launches - before;
    };
    EXPECT_EQ(launches_of([&] { a(_, 1) += 1; }), 1U);
    EXPECT_EQ(launches_of([&] { a(_, 1) = a(_, 2); }), 1U);
    EXPECT_EQ(launches_of([&] { a[0] = a[9]; }), 1U);
    EXPECT_EQ(launches_of([&] { a = reverse(a); }), 1U);
    EXPECT_EQ(launches_of([&] { a(range(1, _), 0) = a(range(0, -1), 0); }), 2U);
}

}  // namespace
}  // namespace sinter_test
