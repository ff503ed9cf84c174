#include <cmath>

#include "support/fixture.hpp"

// Shapes on both sides of each threshold at which an axis reduction changes its method.

namespace sinter_test {
namespace {

struct matrix_axis {
    std::size_t rows;
    std::size_t columns;
    int along;

    std::size_t length() const { return along == 0 ? rows : columns; }
    std::size_t outputs() const { return along == 0 ? columns : rows; }
    std::size_t position(std::size_t output, std::size_t step) const {
        return along == 0 ? step * columns + output : output * columns + step;
    }
};

std::ostream& operator<<(std::ostream& out, const matrix_axis& of) {
    return out << of.rows << " x " << of.columns << ", axis " << of.along;
}

using matrix_axes = std::vector<matrix_axis>;

matrix_axes small_shapes() {
    return {{5, 31, 1}, {5, 32, 1}, {5, 33, 1}, {31, 40, 0}, {32, 40, 0}, {70, 31, 0}, {40, 1, 0}};
}

matrix_axes large_shapes(const sn::context& ctx, sn::kernel_shape shape) {
    if (shape == sn::kernel_shape::gpu)
        return {{3, 8192, 1},   {3, 8193, 1},   {255, 8193, 1},         {256, 8193, 1},
                {8192, 3, 0},   {8193, 3, 0},   {8192, 128, 0},         {8192, 129, 0},
                {300001, 1, 0}, {1, 300001, 1}, {32, (1 << 18) - 1, 0}, {32, 1 << 18, 0}};
    const std::size_t enough = 4 * ctx.devices().front().compute_units();
    return {{2, 32768, 1}, {2, 32769, 1}, {enough - 1, 22001, 1}, {enough, 22001, 1},
            {2048, 32, 0}, {2049, 32, 0}, {2200, 31, 0},          {1100, 64, 0},
            {1100, 65, 0}, {30001, 3, 0}, {300001, 1, 0},         {1, 300001, 1}};
}

/// Small whole numbers, so that sums are exact and extremes tie.
std::vector<float> tied_values(const matrix_axis& of) {
    std::vector<float> values(of.rows * of.columns);
    std::uint32_t state = 1;
    for (float& value : values) value = static_cast<float>((state = state * 1664525 + 1) >> 27);
    return values;
}

sn::matrix<float> uploaded(const sn::context& ctx, const matrix_axis& of,
                           const std::vector<float>& values) {
    sn::matrix<float> result(ctx, of.rows, of.columns);
    result.from_host(values);
    return result;
}

void expect_right_sums(const sn::context& ctx, const matrix_axes& shapes) {
    for (const matrix_axis& of : shapes) {
        const std::vector<float> values = tied_values(of);
        std::vector<float> expected(of.outputs());
        for (std::size_t k = 0; k != of.outputs(); ++k)
            for (std::size_t step = 0; step != of.length(); ++step)
                expected[k] += values[of.position(k, step)];
        EXPECT_TRUE(holds(eval(sum(uploaded(ctx, of, values), sn::axis{of.along})), expected))
            << of;
    }
}

/// The first line has only ties, the second two NaNs, and the third its extreme at the very end.
void expect_first_extremes(const sn::context& ctx, const matrix_axes& shapes) {
    for (const matrix_axis& of : shapes) {
        std::vector<float> values = tied_values(of);
        const std::size_t last = of.length() - 1;
        if (of.outputs() > 2) {
            values[of.position(1, last / 2)] = values[of.position(1, last)] = NAN;
            values[of.position(2, last)] = 99;
        }
        std::vector<std::int64_t> expected;
        for (std::size_t k = 0; k != of.outputs(); ++k) {
            std::size_t best = 0;
            for (std::size_t step = 1; step <= last; ++step) {
                const float held = values[of.position(k, best)];
                if (!std::isnan(held) && !(values[of.position(k, step)] <= held)) best = step;
            }
            expected.push_back(static_cast<std::int64_t>(best));
        }
        EXPECT_TRUE(holds(eval(argmax(uploaded(ctx, of, values), sn::axis{of.along})), expected))
            << of;
    }
}

sn::context in_shape(layout parts, sn::kernel_shape shape) {
    return shared_context(parts, {.shape = shape});
}

SINTER_TEST_SUITE(AxisPaths);

TEST_P(AxisPaths, SumsOfShortAxes) { expect_right_sums(ctx, small_shapes()); }
TEST_P(AxisPaths, ExtremesOfShortAxes) { expect_first_extremes(ctx, small_shapes()); }

TEST_P(AxisPaths, InTheCpuShapeSlow) {
    const sn::context shaped = in_shape(GetParam(), sn::kernel_shape::cpu);
    for (const matrix_axes& shapes : {small_shapes(), large_shapes(ctx, sn::kernel_shape::cpu)}) {
        expect_right_sums(shaped, shapes);
        expect_first_extremes(shaped, shapes);
    }
}

TEST_P(AxisPaths, InTheGpuShapeSlow) {
    const sn::context shaped = in_shape(GetParam(), sn::kernel_shape::gpu);
    expect_right_sums(shaped, {{70, 3, 1}, {70, 4, 1}, {7, 1, 0}});
    expect_right_sums(shaped, small_shapes());
    expect_right_sums(shaped, large_shapes(ctx, sn::kernel_shape::gpu));
    expect_first_extremes(shaped, {{3, 8192, 1}, {3, 8193, 1}, {8193, 3, 0}});
}

TEST_P(AxisPaths, TotalsOfChunksAreMergedRightlySlow) {
    constexpr std::size_t length = 1'000'000;
    sn::matrix<float> a(length, 3);
    a.from_host(tabulate<float>(a.size(), [](int i) {
        return i % 3 == 0 ? 0.1F : i % 3 == 1 ? static_cast<float>(1000 + i % 2) : 1e30F;
    }));
    const sn::axis down{0};
    EXPECT_NEAR(eval(sum(a, down))[0], 1e5, 0.1);
    EXPECT_NEAR(eval(variance(a, down))[1], 0.25, 1e-4);
    EXPECT_NEAR(eval(norm(a, down))[2], 1e33, 1e27);
    EXPECT_EQ(eval(reduce(a > 0, 5, std::plus<>(), down))[0], 1'000'005);
    a(length - 1, 1) = NAN;
    EXPECT_TRUE(holds(eval(min(a, down)), {0.1F, NAN, 1e30F}));
}

}  // namespace
}  // namespace sinter_test
