#include <latch>
#include <thread>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using ints = sn::vector<int>;
constexpr int thread_count = 8;
constexpr std::size_t elements = 600;

/// Starts `work(t)` on every thread at once, and waits for them all.
void run_together(const std::function<void(int)>& work) {
    std::latch start(thread_count);
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (int t = 0; t != thread_count; ++t)
        threads.emplace_back([&, t] {
            start.arrive_and_wait();
            EXPECT_NO_THROW(work(t));
        });
}

SINTER_TEST_SUITE(Threads);

TEST_P(Threads, EachSeesItsOwnScalarFromAColdStart) {
    const sn::context cold = fresh_context(GetParam());
    const ints x(cold, counting<int>(elements));
    run_together([&](int t) {
        const std::vector<int> expected = tabulate<int>(elements, [&](int i) { return i + t; });
        for (int round = 0; round != 1000; ++round)
            ASSERT_TRUE(sn::eval(x + t).to_host() == expected) << t << " in round " << round;
    });
    EXPECT_LE(programs_of(cold), cold.size());
}

TEST_P(Threads, ShareArraysAndExpressionsThatTheyOnlyRead) {
    for (int round = 0; round != 20; ++round) {
        // These get their memory, and their copies on other parts, at their first use.
        const ints zeros(elements);
        const ints one = {round};
        const auto kept = zeros + one;
        run_together([&](int t) {
            if (t % 2 == 0) {
                EXPECT_TRUE(holds(zeros, std::vector(elements, 0)));
            }
            EXPECT_TRUE(holds(sn::eval(kept), std::vector(elements, round)));
            EXPECT_TRUE(holds(ints(zeros), std::vector(elements, 0)));
            EXPECT_EQ(static_cast<int>(one[0]), round);
        });
    }
}

TEST_P(Threads, OnlyTheOneThatDividedByZeroHearsOfIt) {
    const ints n(elements, 6);
    run_together([&](int t) {
        const ints d(std::vector(elements, t % 2));
        for (int round = 0; round != 100; ++round) {
            const ints z = n / d;
            if (t % 2 == 0)
                ASSERT_TRUE(throws<sn::range_error>([&] { ADD_FAILURE() << z.to_host()[0]; }));
            else
                ASSERT_TRUE(holds(z, std::vector(elements, 6)));
        }
    });
}

TEST_P(Threads, CopyBetweenTwoContextsInBothDirections) {
    const std::array<ints, 2> sources{ints(counting<int>(elements)),
                                      ints(fresh_context(layout::split), counting<int>(elements))};
    run_together([&](int t) {
        const ints& from = sources[t % 2];
        const sn::context to = sources[1 - t % 2].context();
        for (int round = 0; round != 50; ++round) {
            ASSERT_TRUE(holds(sn::copy(to, from), counting<int>(elements)));
            to.finish();
        }
    });
}

TEST_P(Threads, AnArrayOutlivesTheOneThatMadeIt) {
    std::array<ints, thread_count> results;
    run_together([&](int t) { results[t] = ints(counting<int>(elements)) + t; });
    for (int t = 0; t != thread_count; ++t)
        EXPECT_TRUE(holds(results[t], tabulate<int>(elements, [&](int i) { return i + t; })));
}

}  // namespace
}  // namespace sinter_test
