#include "support/fixture.hpp"

// Statements that need 64-bit indices.

namespace sinter_test {
namespace {

SINTER_TEST_SUITE(WideIndices);

constexpr std::int64_t far_position = std::int64_t{1} << 33;

/// Positions from 2^33 on, of a sequence that has no memory behind it.
auto far_run(std::int64_t count) {
    return sn::arange(2 * far_position)(sn::range(far_position, far_position + count));
}

TEST_P(WideIndices, ViewsEdgesAndFoldsSeeTheWholePosition) {
    const auto grid = reshape(far_run(5 * 40), 5, 40) - far_position;
    const sn::matrix<std::int64_t> shifted = neighbor(grid, {1, -1}, sn::edge::wrap);
    EXPECT_TRUE(holds(shifted, tabulate<std::int64_t>(200, [](int i) {
                          return (i / 40 + 1) % 5 * 40 + (i % 40 + 39) % 40;
                      })));
    const sn::vector<std::int64_t> largest =
        argmax(transpose(shifted) + transpose(grid) * 0, sn::axis{0});
    EXPECT_TRUE(holds(largest, {0, 0, 0, 0, 0}));
    const sn::vector<std::int64_t> sums = sum(grid + shifted * 0, sn::axis{1});
    EXPECT_TRUE(holds(sums, {780, 2380, 3980, 5580, 7180}));
}

TEST_P(WideIndices, GatherAndScatterTakeThem) {
    sn::vector<int> x = {10, 20, 30};
    const auto places = (far_run(40) - far_position) % 3;
    const sn::vector<int> gathered = x[places];
    EXPECT_TRUE(holds(gathered, tabulate<int>(40, [](int i) { return 10 * (i % 3 + 1); })));
    x[places] = sn::index();
    EXPECT_TRUE(holds(x, {39, 37, 38}));
}

TEST_P(WideIndices, AnArrayOfMoreThanTwoToThe31ElementsSlow) {
    constexpr std::int64_t size = (std::int64_t{1} << 31) + 77;
    if (ctx.devices().front().info().max_buffer_bytes < 2 * size)
        GTEST_SKIP() << "too little memory";
    sn::vector<std::uint8_t> x = sn::arange(size);
    x(sn::range(-100, sn::_)) = reverse(x(sn::range(0, 100))) + 1;
    EXPECT_EQ(x[size - 101], (size - 101) % 256);
    EXPECT_EQ(x[size - 100], 100);
    EXPECT_EQ(x[size - 1], 1);
}

}  // namespace
}  // namespace sinter_test
