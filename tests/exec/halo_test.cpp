#include "support/grid.hpp"

// What moves between parts.

namespace sinter_test {
namespace {

using sn::_;
using sn::range;

class Exchange : public testing::Test {
protected:
    template <class Statement>
    std::size_t elements_moved_by(const Statement& statement) {
        const auto before = ctx.stats().bytes_exchanged;
        statement();
        return (ctx.stats().bytes_exchanged - before) / sizeof(int);
    }

    sn::matrix<int> grid(std::size_t rows) const {
        sn::matrix<int> result(ctx, rows, columns);
        result.from_host(counting<int>(result.size()));
        return result;
    }

    static auto around(const sn::matrix<int>& u, std::int64_t reach, sn::edge::rule rule) {
        return neighbor(u, {-reach, 0}, rule) + neighbor(u, {reach, 0}, rule) +
               neighbor(u, {0, -1}, rule) + neighbor(u, {0, 1}, rule);
    }

    static constexpr std::size_t columns = 40;
    sn::context ctx = shared_context(layout::split);
    std::size_t borders = ctx.size() - 1;
};

TEST_F(Exchange, AStencilMovesOnlyItsHalos) {
    for (const std::size_t rows : {50U, 400U}) {
        sn::matrix<int> u = grid(rows);
        EXPECT_EQ(elements_moved_by([&] { u = around(u, 1, sn::edge::clamp); }),
                  2 * borders * columns);
        EXPECT_EQ(elements_moved_by([&] { u = around(u, 3, sn::edge::clamp); }),
                  6 * borders * columns);
        EXPECT_EQ(elements_moved_by([&] { u = around(u, 2, sn::edge::wrap); }),
                  4 * (borders + 1) * columns);
    }
}

TEST_F(Exchange, AStencilOfSlicesMovesAFewRows) {
    const range lo(0, -2), in(1, -1), hi(2, _);
    for (const std::size_t rows : {50U, 400U}) {
        sn::matrix<int> u = grid(rows), v = grid(rows);
        const auto step = u(lo, in) + u(hi, in) + u(in, lo) + u(in, hi);
        EXPECT_LE(elements_moved_by([&] { v(in, in) = step; }), 2 * borders * columns);
        EXPECT_LE(elements_moved_by([&] { u(in, in) = step; }), 4 * borders * columns);
        EXPECT_TRUE(holds(u, v.to_host()));
    }
}

TEST_F(Exchange, WorkWithinRowsMovesNothing) {
    sn::matrix<int> u = grid(50);
    EXPECT_EQ(elements_moved_by([&] {
                  u = reverse(u, sn::axis{1});
                  u(_, 0) = sum(u, sn::axis{1});
              }),
              0U);
}

TEST_F(Exchange, ColumnSumsMoveTotalsAndNotRows) {
    const sn::matrix<int> u = grid(3000);
    EXPECT_LT(elements_moved_by([&] { eval(sum(u, sn::axis{0})); }), u.size() / 8);
}

TEST_F(Exchange, StepsInPlaceTakeOneMoreArrayAndThenNoMore) {
    const sn::context own = fresh_context(layout::split);
    sn::matrix<int> u = sn::copy(own, grid(400));
    const auto step = [&] { u = around(u, 1, sn::edge::clamp); };
    const auto before = own.stats().allocations;
    step();
    // A buffer for each part, and a halo on each side of a border.
    EXPECT_LE(own.stats().allocations - before, own.size() + 2 * borders);
    const auto warm = own.stats().allocations;
    for (int k = 0; k != 5; ++k) step();
    EXPECT_EQ(own.stats().allocations, warm);
}

TEST_F(Exchange, ATableIsCopiedOnceUntilItChanges) {
    sn::vector<int> table(ctx, counting<int>(10));
    const sn::vector<int> at(ctx, tabulate<int>(500, [](int i) { return i * 7 % 10; }));
    const std::vector<std::function<void()>> changes{
        [] {},
        [&] { table += 1; },
        [&] { table[9] = -5; },
        [&] { table(range(0, 2)) = -6; },
        [&] { table.from_host(std::vector(10, 3)); },
        [&] { table.map(0)[0] = 8; },
        [&] {
            const auto kept = table + 1;
            table = sn::vector<int>(ctx, counting<int>(10));
        },
    };
    for (const auto& change : changes) {
        change();
        const std::vector<int> host = table.to_host();
        sn::vector<int> first, second;
        EXPECT_EQ(elements_moved_by([&] { first = table[at]; }), 10 * borders);
        EXPECT_EQ(elements_moved_by([&] { second = table[at]; }), 0U);
        const auto expected =
            tabulate<int>(500, [&](int i) { return host[std::size_t(i) * 7 % 10]; });
        EXPECT_TRUE(holds(first, expected));
        EXPECT_TRUE(holds(second, expected));
    }
}

}  // namespace
}  // namespace sinter_test
