#include "support/fixture.hpp"
#include "support/source.hpp"

namespace sinter_test {
namespace {

using floats = sn::vector<float>;

// On several kinds of device, `explain` gives the source for each.
class Explain : public testing::Test {
protected:
    sn::context ctx = shared_context(layout::one_device);
    floats x{ctx, {1, 2}};
    floats y{ctx, {3, 4}};
};

TEST_F(Explain, GivesOneKernelAndRunsNothing) {
    const sn::statistics before = ctx.stats();
    EXPECT_EQ(occurrences(sn::explain(x + 2 * y), "kernel void"), 1U);
    EXPECT_EQ(ctx.stats().launches, before.launches);
    EXPECT_EQ(ctx.stats().builds, before.builds);
    EXPECT_EQ(ctx.stats().allocations, before.allocations);
}

TEST_F(Explain, AKeptSubexpressionIsComputedOnce) {
    const auto t = log(2 * x);
    const std::string text = sn::explain(t * t + t);
    EXPECT_EQ(occurrences(kernel_of(text), "sinter_read"), 1U) << text;
    EXPECT_EQ(occurrences(kernel_of(text), "log"), 1U) << text;
}

TEST_F(Explain, ARepeatedSubexpressionIsComputedOnce) {
    const std::string text = sn::explain(erf(x + y) * erf(x + y) + x);
    EXPECT_EQ(occurrences(kernel_of(text), "sinter_read"), 2U) << text;
    EXPECT_EQ(occurrences(kernel_of(text), "erf"), 1U) << text;
}

TEST_F(Explain, NoValueOrSizeEntersTheSource) {
    const floats longer(ctx, 12345);
    const floats other(ctx, 12345);
    EXPECT_EQ(sn::explain(2 * x + 2 * y), sn::explain(0 * longer + 777 * other));
    EXPECT_EQ(sn::explain(x + sn::arange(2)), sn::explain(longer + sn::arange(12345)));
}

SINTER_TEST_SUITE(Locale);

TEST_P(Locale, ADecimalCommaChangesNeitherSourceNorResult) {
    const auto on = [](const sn::context& own) {
        return sn::vector<double>(own, {2.0}) * 0.25 + 1000000;
    };
    const std::string plain = sn::explain(on(ctx));
    const decimal_comma_locale changed;
    const auto fresh = on(fresh_context(GetParam()));
    EXPECT_EQ(sn::explain(fresh), plain);
    EXPECT_TRUE(holds(sn::eval(fresh), {1000000.5}));
}

}  // namespace
}  // namespace sinter_test
