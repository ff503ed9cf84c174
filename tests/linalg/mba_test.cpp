#include <sinter/linalg/mba.hpp>

#include <cmath>
#include <random>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

SINTER_TEST_SUITE(Mba);

using plane_points = std::vector<std::array<double, 2>>;
using numbers = std::vector<double>;
using surface = sn::mba<double, 2>;

const plane_points corners{{0, 0}, {1, 0}, {0, 2}, {1, 2}, {0.4, 0.7}};
const numbers heights{1, 2, 3, 4, -1};

numbers at(const surface& f, const numbers& x, const numbers& y) {
    return sn::eval(f(sn::vector<double>(x), sn::vector<double>(y))).to_host();
}

void expect_near(const numbers& got, const numbers& expected, double tolerance) {
    ASSERT_EQ(got.size(), expected.size());
    for (std::size_t i = 0; i != got.size(); ++i) EXPECT_NEAR(got[i], expected[i], tolerance) << i;
}

TEST_P(Mba, MeetsItsPointsAndIsFlatBeyondItsBounds) {
    const surface f(corners, heights);
    EXPECT_LE(f.residual(), 5e-6);
    expect_near(at(f, {0, 1, 0, 1, 0.4}, {0, 0, 2, 2, 0.7}), heights, 5e-6);
    expect_near(at(f, {-5, 1e300, -HUGE_VAL}, {-1, HUGE_VAL, 3}), {1, 4, 3}, 5e-6);
    for (const double value : at(f, {NAN, 0}, {0, NAN})) EXPECT_TRUE(std::isnan(value));
}

TEST_P(Mba, TakesOnePointDuplicatesAndALine) {
    expect_near(at(surface(plane_points{{3, 4}}, numbers{7}), {3, 0}, {4, 9}), {7, 7}, 1e-12);
    const surface twice(plane_points{{0, 5}, {0, 5}, {1, 5}}, numbers{1, 3, 8}, {.levels = 6});
    expect_near(at(twice, {0, 1}, {5, -5}), {2, 8}, 1e-9);
    EXPECT_NEAR(twice.residual(), 1, 1e-9);
    EXPECT_EQ(twice.levels(), 6);
}

TEST_P(Mba, RefusesBadData) {
    const auto with = [](const sn::mba_options& options) {
        return [=] { surface(corners, heights, options); };
    };
    EXPECT_TRUE(throws<sn::shape_error>([] { surface(plane_points{}, numbers{}); }));
    EXPECT_TRUE(throws<sn::shape_error>([] { surface(corners, numbers{1}); }, {"5 points"}));
    EXPECT_TRUE(throws<sn::range_error>(
        [] {
            surface(plane_points{{0, NAN}}, numbers{1});
        },
        {"point 0"}));
    EXPECT_TRUE(throws<sn::shape_error>(with({.lower = {0}}), {"2 coordinates"}));
    EXPECT_TRUE(throws<sn::range_error>(with({.upper = {1, 1}}), {"axis 1"}));
    EXPECT_TRUE(throws<sn::range_error>(with({.levels = 13}), {"1 to 12"}));
    EXPECT_TRUE(throws<sn::range_error>(with({.levels = 0})));
    EXPECT_TRUE(throws<sn::range_error>(with({.tolerance = -1})));
}

TEST_P(Mba, FollowsASmoothFunctionBetweenPointsSlow) {
    const auto truth = [](double x, double y, double z) { return std::sin(2 * x) * y + z * z; };
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> uniform;
    std::vector<std::array<float, 3>> points(3000);
    numbers values;
    for (auto& [x, y, z] : points) {
        x = uniform(engine), y = uniform(engine), z = uniform(engine);
        values.push_back(truth(x, y, z));
    }
    const sn::mba<float, 3> f(points, values,
                              {.lower = {0, 0, 0}, .upper = {1, 1, 1}, .levels = 5});
    const sn::vector<float> x{0.2F, 0.5F, 0.8F};
    const sn::vector<double> got = f(x, 1 - x, 0.3);
    expect_near(got.to_host(), {truth(0.2, 0.8, 0.3), truth(0.5, 0.5, 0.3), truth(0.8, 0.2, 0.3)},
                0.01);
}

TEST_P(Mba, GivesAScalarOnItsOwnContextSlow) {
    const sn::mba<float, 1> f(fresh_context(GetParam()), numbers{0.1, 0.3, 0.7}, numbers{5, -2, 6},
                              {.lower = {0.1}, .upper = {0.7}});
    EXPECT_NEAR(float{f(0.3)}, -2, 1e-4);
}

}  // namespace
}  // namespace sinter_test
