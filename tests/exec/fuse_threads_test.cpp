#include <thread>

#include "support/fixture.hpp"

namespace sinter_test::fuse_threads {
namespace {

SINTER_TEST_SUITE(FuseThreads);

using ints = sn::vector<int>;

constexpr std::size_t n = 1000;

ints filled(int value) { return ints(std::vector(n, value)); }

void on_another_thread(const std::function<void()>& work) { std::thread(work).join(); }

TEST_P(FuseThreads, EachRecordsItsOwnStatements) {
    const ints shared = filled(2);
    std::vector<std::jthread> threads;
    for (int k = 0; k != 4; ++k)
        threads.emplace_back([&, k] {
            ints x = filled(k);
            for (int turn = 1; turn <= 20; ++turn) {
                const sn::scalar<int> greatest = sn::fuse([&] {
                    const ints local = shared * 3;
                    std::this_thread::yield();
                    x += local;
                    return max(x);
                });
                ASSERT_EQ(greatest.get(), k + 6 * turn);
            }
        });
}

TEST_P(FuseThreads, AnotherThreadIsNotRecordedAndRunsNothingUnrelated) {
    ints x = filled(1);
    ints y = filled(1);
    const std::uint64_t launches = ctx.stats().launches;
    sn::fuse([&] {
        x += 1;
        on_another_thread([&] { y += 1; });
        EXPECT_EQ(ctx.stats().launches - launches, ctx.size());
    });
    EXPECT_TRUE(holds(x, std::vector(n, 2)));
    EXPECT_TRUE(holds(y, std::vector(n, 2)));
}

TEST_P(FuseThreads, AnotherThreadReadsWhatAnOpenFuseHasRecorded) {
    ints x = filled(1);
    ints y = filled(0);
    sn::fuse([&] {
        x += 1;
        on_another_thread([&] { EXPECT_TRUE(holds(x, std::vector(n, 2))); });
        x += 1;
        on_another_thread([&] { y += x; });
        const sn::scalar<int> greatest = max(x);
        on_another_thread([&] { EXPECT_EQ(greatest.get(), 3); });
        x += 1;
    });
    EXPECT_TRUE(holds(x, std::vector(n, 4)));
    EXPECT_TRUE(holds(y, std::vector(n, 3)));
}

TEST_P(FuseThreads, AnotherThreadWritesWhatAnOpenFuseHasYetToRead) {
    ints x = filled(1);
    ints y = filled(0);
    sn::fuse([&] {
        y += x;
        on_another_thread([&] { x += 1; });
        y += x;
        on_another_thread([&] { sn::fuse([&] { x += 1; }); });
        y += x;
        on_another_thread([&] { x.from_host(std::vector(n, 100)); });
        y += x;
    });
    EXPECT_TRUE(holds(y, std::vector(n, 106)));
}

TEST_P(FuseThreads, FinishOnAnotherThreadMayCutARecordingAnywhere) {
    ints x = filled(0);
    {
        const std::jthread finisher([&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::yield()) ctx.finish();
        });
        for (int turn = 0; turn != 100; ++turn)
            sn::fuse([&] {
                const ints local = x + 1;
                std::this_thread::yield();
                x = local;
            });
    }
    EXPECT_TRUE(holds(x, std::vector(n, 100)));
}

}  // namespace
}  // namespace sinter_test::fuse_threads
