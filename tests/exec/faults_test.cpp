#include <limits>
#include <sstream>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using ints = sn::vector<int>;
constexpr std::size_t length = 3001;

ints ones_with_a_zero_at(std::size_t position) {
    std::vector<int> host(length, 1);
    host[position] = 0;
    return ints(host);
}

testing::AssertionResult is_faulty(const ints& x) {
    return throws<sn::range_error>([&] { EXPECT_EQ(x.to_host().size(), 0U); }, {"zero"});
}

SINTER_TEST_SUITE(DivisionByZero);

TEST_P(DivisionByZero, ThrowsAtTheFirstReadWhereverItHappens) {
    const ints n(length, 6);
    for (const std::size_t position : {std::size_t{0}, length / 2, length - 1}) {
        const ints d = ones_with_a_zero_at(position);
        EXPECT_TRUE(is_faulty(n / d)) << position;
        EXPECT_TRUE(is_faulty(n % d)) << position;
    }
}

TEST_P(DivisionByZero, ByAHostScalarThrowsToo) {
    ints n(length, 6);
    EXPECT_TRUE(throws<sn::range_error>([&] { EXPECT_EQ(sn::eval(n / 0).to_host().size(), 0U); }));
    EXPECT_TRUE(throws<sn::range_error>([&] { EXPECT_EQ(sn::eval(n % 0).to_host().size(), 0U); }));
    EXPECT_TRUE(holds(sn::eval(sn::where(n < 0, n / 0, 1)), std::vector(length, 1)));
    EXPECT_TRUE(holds(sn::eval(ints(0) / 0), {}));
}

TEST_P(DivisionByZero, EveryKindOfReadReportsIt) {
    const ints d = ones_with_a_zero_at(length - 1);
    std::vector<int> host(length);
    std::ostringstream out;
    const std::vector<std::function<void(ints&)>> reads{
        [&](ints& z) { z.to_host(host); },
        [&](ints& z) { host[0] = z[length - 1]; },
        [&](ints& z) { out << z; },
        [&](ints& z) { ADD_FAILURE() << z.map(z.data_parts() - 1).size(); },
        [&](ints&) { ctx.finish(); },
        [&](ints&) { sn::finish(); },
    };
    for (std::size_t k = 0; k != reads.size(); ++k) {
        ints z = d / d;
        EXPECT_TRUE(throws<sn::range_error>([&] { reads[k](z); })) << k;
    }
}

TEST_P(DivisionByZero, IsReportedOnceAndTheContextSurvives) {
    const ints n(length, 6);
    ints z = n / ones_with_a_zero_at(5);
    EXPECT_TRUE(is_faulty(z));
    EXPECT_EQ(z.to_host().back(), 6);
    EXPECT_NO_THROW(ctx.finish());
    z = n / ints(length, 2);
    EXPECT_TRUE(holds(z, std::vector(length, 3)));
}

TEST_P(DivisionByZero, ReachesWhatIsComputedFromIt) {
    const ints n(length, 6);
    const ints z = n / ones_with_a_zero_at(5);
    ints derived = z + 1;
    derived += n;
    const ints copied = z;  // NOLINT(performance-unnecessary-copy-initialization)
    ints moved_into(length);
    moved_into = sn::eval(z + 1);
    EXPECT_TRUE(is_faulty(derived));
    EXPECT_TRUE(is_faulty(copied));
    EXPECT_TRUE(is_faulty(moved_into));
    EXPECT_TRUE(is_faulty(z));
}

// Either the copy or the read after it may throw.
TEST_P(DivisionByZero, IsNotLostInACopyOrAResize) {
    const ints d = ones_with_a_zero_at(5);
    const sn::context other = fresh_context(GetParam());
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::copy(other, sn::eval(d / d)).to_host(); }));
    EXPECT_TRUE(throws<sn::range_error>([&] {
        ints z = d / d;
        z.resize(length + 1);
        z.to_host();
    }));
}

TEST_P(DivisionByZero, NeverReachesUnrelatedWork) {
    const ints n(length, 6);
    const ints d = ones_with_a_zero_at(5);
    ints faulty;
    ints beside;
    sn::tie(faulty, beside) = sn::pack(n / d, n / n);
    const ints later = n / n;
    EXPECT_TRUE(holds(beside, std::vector(length, 1)));
    EXPECT_TRUE(holds(later, std::vector(length, 1)));
    EXPECT_TRUE(holds(n, std::vector(length, 6)));
    EXPECT_TRUE(is_faulty(faulty));
}

TEST_P(DivisionByZero, FinishReportsWhatNoReadDid) {
    const ints n(length, 6);
    const ints d = ones_with_a_zero_at(5);
    sn::eval(n / d);
    EXPECT_TRUE(throws<sn::range_error>([&] { ctx.finish(); }));
    EXPECT_NO_THROW(ctx.finish());

    ints overwritten = n / d;
    overwritten = n + 1;
    EXPECT_TRUE(holds(overwritten, std::vector(length, 7)));
    EXPECT_TRUE(throws<sn::range_error>([&] { ctx.finish(); }));

    ints uploaded = n / d;
    uploaded.from_host(counting<int>(length));
    EXPECT_TRUE(holds(uploaded, counting<int>(length)));
    EXPECT_TRUE(throws<sn::range_error>([&] { ctx.finish(); }));
}

TEST_P(DivisionByZero, IsNotLostAmongManyStatementsSlow) {
    const ints n(40, 6);
    const ints zeros(40);
    const ints early = n / zeros;
    ints chain = n / zeros;
    ints clean = n;
    for (int k = 0; k != 3000; ++k) {
        chain = chain / n;
        clean = n / clean;
    }
    EXPECT_TRUE(holds(clean, std::vector(40, 6)));
    EXPECT_TRUE(is_faulty(chain));
    EXPECT_TRUE(is_faulty(early));
}

TEST_P(DivisionByZero, CountsOnlyWhereItsValueIsUsed) {
    const ints n(length, 6);
    const ints d = ones_with_a_zero_at(7);
    ints chosen;
    ints both;
    ints either;
    sn::tie(chosen, both, either) =
        sn::pack(where(d != 0, n / d, 0), d != 0 && n / d == 6, d == 0 || n % d != 0);
    EXPECT_TRUE(holds(chosen, tabulate<int>(length, [](int i) { return i == 7 ? 0 : 6; })));
    EXPECT_TRUE(holds(both, tabulate<int>(length, [](int i) { return i != 7; })));
    EXPECT_TRUE(holds(either, tabulate<int>(length, [](int i) { return i == 7; })));
    EXPECT_TRUE(is_faulty(where(d == 0, n / d, 0)));
}

TEST_P(DivisionByZero, LanesPastTheEndDoNotFault) {
    for (const sn::kernel_shape shape : {sn::kernel_shape::cpu, sn::kernel_shape::gpu}) {
        const sn::context shaped = shared_context(GetParam(), {.shape = shape});
        for (const int count : {1, 3, 17, 1001}) {
            const ints ones(shaped, std::vector(static_cast<std::size_t>(count), 1));
            // The second divisor is zero just past the last element.
            const ints z = ones / ones + 0 / (count - sn::index());
            EXPECT_TRUE(holds(z, ones.to_host())) << count;
        }
    }
}

TEST_P(DivisionByZero, IsNoFaultInFloatingPoint) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    EXPECT_TRUE(holds(sn::eval(sn::vector<float>{1, -1} / ints(2)), {infinity, -infinity}));
}

}  // namespace
}  // namespace sinter_test
