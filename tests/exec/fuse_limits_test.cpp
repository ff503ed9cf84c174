// More in one `fuse` than one kernel, or one recording, can hold.

#include "support/fixture.hpp"

namespace sinter_test::fuse_limits {
namespace {

SINTER_TEST_SUITE(FuseLimits);

using ints = sn::vector<int>;

TEST_P(FuseLimits, SixHundredVectorsPassTheArgumentLimitSlow) {
    std::vector<ints> terms;
    terms.reserve(600);
    for (int k = 1; k <= 600; ++k) terms.emplace_back(std::vector(50, k));
    ints total(50);
    const std::uint64_t launches = ctx.stats().launches;
    sn::fuse([&] {
        for (const ints& term : terms) total += term;
    });
    EXPECT_LE(ctx.stats().launches - launches, 20 * ctx.size());
    EXPECT_TRUE(holds(total, std::vector(50, 600 * 601 / 2)));
}

TEST_P(FuseLimits, ALongLoopRunsAsItGoesInBoundedMemoryAndBuildsSlow) {
    const sn::context own = fresh_context(GetParam());
    sn::vector<std::uint32_t> x(own, 50);
    std::uint32_t expected = 0;
    sn::fuse([&] {
        const auto loop = [&](std::uint32_t turns) {
            for (std::uint32_t turn = 0; turn != turns; ++turn) {
                const sn::vector<std::uint32_t> local = x * 3U;
                x = local + turn;
                expected = expected * 3 + turn;
            }
        };
        loop(5'000);
        const sn::statistics warm = own.stats();
        const std::uint64_t programs = programs_of(own);
        loop(50'000);
        EXPECT_GT(own.stats().launches, warm.launches);
        EXPECT_EQ(own.stats().allocations, warm.allocations);
        EXPECT_EQ(programs_of(own), programs);
    });
    EXPECT_LE(programs_of(own), 8 * own.size());
    EXPECT_TRUE(holds(x, std::vector(50, expected)));
}

TEST_P(FuseLimits, ALoopOfDependentReductionsReusesItsKernelsAndMemorySlow) {
    const sn::context own = fresh_context(GetParam());
    ints x(own, counting<int>(50));
    const auto loop = [&](int turns) {
        sn::fuse([&] {
            for (int turn = 0; turn != turns; ++turn) x = max(x) - x;
        });
    };
    loop(10);
    const sn::statistics warm = own.stats();
    const std::uint64_t programs = programs_of(own);
    loop(3'001);
    EXPECT_LE(own.stats().allocations, warm.allocations + 4 * own.size());
    EXPECT_LE(programs_of(own), programs + 2 * own.size());
    EXPECT_TRUE(holds(x, tabulate<int>(50, [](int i) { return 49 - i; })));
}

TEST_P(FuseLimits, UploadedLocalsDoNotPileUpSlow) {
    const sn::context own = fresh_context(GetParam());
    const std::vector host(std::size_t{4} << 20, 1);
    ints total(own, host.size());
    sn::fuse([&] {
        for (int turn = 0; turn != 40; ++turn) total += ints(own, host);
    });
    EXPECT_LE(own.stats().allocations, 12 * own.size());
    EXPECT_EQ(total.to_host(), std::vector(host.size(), 40));
}

TEST_P(FuseLimits, OneFaultAmongThousandsOfChecksIsFoundSlow) {
    const ints one(std::vector(50, 1));
    const ints zero(std::vector(50, 0));
    ints clean = one;
    ints faulty = one;
    sn::fuse([&] {
        for (int turn = 0; turn != 1500; ++turn) {
            clean /= one;
            if (turn == 700) faulty /= zero;
        }
    });
    EXPECT_TRUE(holds(clean, std::vector(50, 1)));
    EXPECT_THROW(faulty.to_host(), sn::range_error);
}

}  // namespace
}  // namespace sinter_test::fuse_limits
