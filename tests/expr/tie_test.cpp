#include <cmath>
#include <limits>

#include "support/fixture.hpp"
#include "support/model.hpp"

namespace sinter_test {
namespace {

using floats = sn::vector<float>;
constexpr std::size_t size = 2003;

std::vector<float> counting_from(int first) {
    return tabulate<float>(size, [&](int i) { return first + i; });
}

SINTER_TEST_SUITE(Tie);

TEST_P(Tie, SwapsInOneKernelWithNoCopy) {
    floats x(counting_from(0));
    floats y(counting_from(5000));
    const sn::statistics before = ctx.stats();
    sn::tie(x, y) = sn::pack(y, x);
    EXPECT_LE(ctx.stats().launches - before.launches, ctx.size());
    EXPECT_EQ(ctx.stats().allocations, before.allocations);
    EXPECT_TRUE(holds(x, counting_from(5000)));
    EXPECT_TRUE(holds(y, counting_from(0)));
}

TEST_P(Tie, RotatesInPlace) {
    floats x(counting_from(0));
    floats y(counting_from(10));
    floats z(counting_from(20));
    sn::tie(x, y, z) = sn::pack(y, z, x);
    EXPECT_TRUE(holds(x, counting_from(10)));
    EXPECT_TRUE(holds(y, counting_from(20)));
    EXPECT_TRUE(holds(z, counting_from(0)));

    // A plane rotation, scaled so that it is exact.
    sn::tie(x, y) = sn::pack(3 * x - 4 * y, 4 * x + 3 * y);
    EXPECT_TRUE(holds(x, tabulate<float>(size, [](int i) { return -i - 50; })));
    EXPECT_TRUE(holds(y, tabulate<float>(size, [](int i) { return 7 * i + 100; })));
}

TEST_P(Tie, ShapesItsEmptyTargetsAndMixesTypes) {
    const floats x = {1.5F, -2.5F};
    sn::vector<std::int8_t> whole;
    sn::vector<bool> negative;
    sn::vector<double> constant(2);
    sn::tie(whole, negative, constant) = sn::pack(x, x < 0, 0.1);
    EXPECT_TRUE(holds(whole, {1, -2}));
    EXPECT_TRUE(holds(negative, {false, true}));
    EXPECT_TRUE(holds(constant, {0.1, 0.1}));
}

TEST_P(Tie, TheLastOutputToAnArrayWins) {
    floats x = {1, 2};
    sn::tie(x, x) = sn::pack(x + 1, -x);
    EXPECT_TRUE(holds(x, {-1, -2}));
}

TEST_P(Tie, TakesTheTwoResultsOfFrexpModfAndSincos) {
    using limits = std::numeric_limits<float>;
    const std::vector<float> host{0,
                                  -0.0F,
                                  1,
                                  -2.75F,
                                  1e-3F,
                                  -3,
                                  12345.678F,
                                  limits::denorm_min(),
                                  -1e-40F,
                                  limits::min(),
                                  limits::max(),
                                  -limits::infinity(),
                                  limits::quiet_NaN()};
    const floats x(host);
    floats first;
    floats second;
    sn::vector<int> exponent;

    std::vector<float> fractions(host.size());
    std::vector<float> wholes(host.size());
    std::vector<int> exponents(host.size());
    for (std::size_t i = 0; i != host.size(); ++i)
        fractions[i] = std::frexp(host[i], &exponents[i]);
    sn::tie(first, exponent) = sn::frexp(x);
    EXPECT_TRUE(holds(first, fractions));
    EXPECT_TRUE(holds(exponent, exponents));

    for (std::size_t i = 0; i != host.size(); ++i) fractions[i] = std::modf(host[i], &wholes[i]);
    sn::tie(first, second) = sn::modf(x);
    EXPECT_TRUE(holds(first, fractions));
    EXPECT_TRUE(holds(second, wholes));

    sn::tie(first, second) = sn::sincos(x);
    const numbers sines = numbers_of(first.to_host());
    const numbers cosines = numbers_of(second.to_host());
    for (std::size_t i = 0; i != host.size(); ++i) {
        const long double angle = host[i];
        EXPECT_LE(model::ulp_error(sines[i], std::sin(angle)), 4) << angle;
        EXPECT_LE(model::ulp_error(cosines[i], std::cos(angle)), 4) << angle;
    }
}

}  // namespace
}  // namespace sinter_test
