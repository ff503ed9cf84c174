#include "fixtures.hpp"

#include <sinter/device/impl/recent_cache.hpp>

#include <thread>

namespace sinter::detail::device_testing {
namespace {

const std::string store_source =
    "kernel void store(global uchar* out, uchar value) { out[get_global_id(0)] = value; }";

TEST(queue, launches_with_the_arguments_last_set) {
    rig on;
    const auto store = on.commands.build(store_source, "store");
    const buffer a = on.make(bytes(6));
    const buffer b = on.make(bytes(6));
    const auto run = [&](const buffer& memory, std::uint8_t value, std::size_t groups) {
        store->set_buffer(0, memory);
        store->set_bytes(1, &value, 1);
        on.commands.launch(*store, groups, 1);
    };
    run(a, 1, 6);
    run(a, 0, 4);
    run(b, 2, 3);
    run(a, 2, 2);
    run(a, 9, 0);
    EXPECT_EQ(on.read(a), (bytes{2, 2, 0, 0, 1, 1}));
    EXPECT_EQ(on.read(b), (bytes{2, 2, 2, 0, 0, 0}));
    EXPECT_EQ(on.counts.launches, 4U);
}

TEST(queue, misuse_is_a_device_error) {
    rig on;
    const auto store = on.commands.build(store_source, "store");
    const int value = 0;
    EXPECT_TRUE(throws_with<device_error>([&] { store->set_bytes(2, &value, sizeof value); },
                                          {"argument 2 of store"}));
    EXPECT_TRUE(throws_with<device_error>([&] { on.commands.launch(*store, 1, 1); },
                                          {"CL_INVALID_KERNEL_ARGS", test_device().name()}));
}

TEST(queue, siblings_share_a_build_but_not_a_kernel) {
    rig a;
    rig b(test_device(), &a);
    const auto first = a.commands.build(store_source, "store");
    EXPECT_EQ(a.commands.build(store_source, "store"), first);
    EXPECT_NE(b.commands.build(store_source, "store"), first);
    EXPECT_EQ(a.counts.builds + a.counts.disk_hits, 1U);
    EXPECT_EQ(b.counts.builds + b.counts.disk_hits, 0U);
    EXPECT_EQ(a.commands.context_handle(), b.commands.context_handle());
}

TEST(queue, a_failed_build_names_the_device_the_log_and_the_source) {
    const temporary_cache cache;
    rig on;
    const std::string source = "kernel void broken(global int* out) { *out = no_such_name; }";
    for (int attempt = 0; attempt < 2; ++attempt) {
        EXPECT_TRUE(throws_with<build_error>([&] { on.commands.build(source, "broken"); },
                                             {test_device().name(), "error:", source}));
    }
    EXPECT_TRUE(cache.files().empty());
    EXPECT_TRUE(throws_with<build_error>([&] { on.commands.build(store_source, "other"); },
                                         {"no kernel named other"}));
    EXPECT_TRUE(on.commands.build(store_source, "store"));
}

TEST(queue, a_build_is_silent_unless_asked_to_show_the_source) {
    if (test_device().info().is_simulator) GTEST_SKIP() << "Oclgrind always counts warnings";
    const std::string source = "kernel void warns(global int* out) { *out == 1; *out = 1.5f; }";
    const auto output_under = [&](const char* setting) {
        const temporary_cache cache;
        rig on;
        const scoped_variable show("SINTER_SHOW_KERNELS", setting);
        testing::internal::CaptureStderr();
        on.commands.build(source, "warns");
        on.commands.build(source, "warns");
        return testing::internal::GetCapturedStderr();
    };
    EXPECT_EQ(output_under("0"), "");
    EXPECT_EQ(output_under("1"), "// For " + describe(test_device().info()) + "\n" + source + "\n");
}

TEST(queue, the_memory_cache_drops_the_least_recently_used) {
    recent_cache<int> cache(2);
    int made = 0;
    const auto get = [&](const char* key) {
        return *cache.find_or_make(key, [&] { return std::make_shared<int>(++made); });
    };
    EXPECT_EQ((std::vector{get("a"), get("b"), get("a"), get("c"), get("a"), get("b")}),
              (std::vector{1, 2, 1, 3, 1, 4}));
}

TEST(queue, zero_covers_exactly_its_range_in_order) {
    rig on;
    transfer_policy_of(on.commands).max_threads = 3;
    transfer_policy_of(on.commands).bytes_per_thread = 5000;
    const bytes before = random_bytes(40'000);
    for (const std::ptrdiff_t offset : {0, 1, 127, 128, 1001}) {
        for (const std::ptrdiff_t size : {0, 1, 4096, 4097, 8192, 15'360, 33'333}) {
            const buffer memory = on.make(before);
            on.add(memory, 1);
            on.commands.zero(memory, static_cast<std::size_t>(offset),
                             static_cast<std::size_t>(size));
            on.add(memory, 1);
            bytes expected = plus(before, 2);
            std::fill_n(expected.begin() + offset, size, 1);
            ASSERT_TRUE(on.read(memory) == expected) << size << " bytes at " << offset;
        }
    }
}

TEST(queue, Threads_share_builds_the_pool_and_transfers) {
    if (test_device().info().is_simulator) GTEST_SKIP() << "Oclgrind is not thread-safe";
    for (const bool staged : {false, true}) {
        rig on;
        transfer_policy_of(on.commands) = {staged, 1000, 1000, 1024, 2, 2000};
        std::mutex kernel_in_use;
        const auto work = [&](unsigned seed) {
            on.commands.build(store_source, "store");
            for (std::size_t size = 1; size < 8000; size += 499) {
                const bytes values = random_bytes(size, seed);
                const buffer memory = on.make(values);
                {
                    const std::lock_guard lock(kernel_in_use);
                    on.add(memory, 1);
                }
                EXPECT_TRUE(on.read(memory) == plus(values, 1));
            }
            on.commands.finish();
        };
        std::vector<std::thread> threads;
        threads.reserve(8);
        for (unsigned seed = 1; seed <= 8; ++seed) threads.emplace_back(work, seed);
        for (std::thread& thread : threads) thread.join();
        EXPECT_EQ(on.counts.builds + on.counts.disk_hits, 2U);
    }
}

}  // namespace
}  // namespace sinter::detail::device_testing
