#include "fixtures.hpp"

#include <sinter/device/impl/queue_state.hpp>

namespace sinter::detail::device_testing {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20;

device device_with_memory(std::size_t largest, std::size_t total) {
    return changed_device([&](device_info& info) {
        info.max_buffer_bytes = largest;
        info.memory_bytes = total;
    });
}

TEST(buffer_pool, size_classes_fit_and_waste_little) {
    buffer_size_class previous = size_class_of(1);
    EXPECT_EQ(previous.index, 0U);
    while (previous.capacity < std::size_t{1} << 50) {
        const std::size_t size = previous.capacity + 1;
        const buffer_size_class next = size_class_of(size);
        ASSERT_EQ(next.index, previous.index + 1);
        ASSERT_GE(next.capacity, size);
        ASSERT_LE(next.capacity - size, std::max<std::size_t>(127, size / 16));
        ASSERT_EQ(size_class_of(next.capacity).index, next.index);
        previous = next;
    }
}

TEST(buffer_pool, a_released_buffer_is_reused) {
    rig on;
    const std::uint64_t first = on.commands.allocate(100'000).id();
    const buffer again = on.commands.allocate(100'001);
    EXPECT_EQ(again.id(), first);
    EXPECT_EQ(again.size(), 100'001U);
    EXPECT_EQ(on.counts.allocations, 1U);
    EXPECT_NE(on.commands.allocate(100'000).id(), first);
}

TEST(buffer_pool, buffers_move) {
    rig on;
    buffer a = on.commands.allocate(10);
    const std::uint64_t id = a.id();
    buffer b = on.commands.allocate(20);
    b = std::exchange(a, buffer());
    EXPECT_FALSE(a);
    EXPECT_EQ(a.handle(), nullptr);
    EXPECT_EQ(b.id(), id);
    EXPECT_EQ(b.size(), 10U);
    EXPECT_EQ(on.commands.state().pool.idle_bytes(), 128U);
}

TEST(buffer_pool, buffers_are_aligned) {
    if (!test_device().is_cpu() || test_device().info().is_simulator) GTEST_SKIP() << "needs a CPU";
    rig on;
    for (const std::size_t size : {std::size_t{1}, std::size_t{5000}, 5 * mib + 1, 9 * mib}) {
        const buffer memory = on.commands.allocate(size);
        void* const mapped = map(on.whole(memory));
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(mapped) % 128, 0U);
        unmap(on.whole(memory), mapped);
    }
}

TEST(buffer_pool, idle_memory_is_capped_and_the_oldest_goes) {
    rig on(device_with_memory(8 * mib, 16 * mib));
    std::uint64_t newest = 0;
    for (std::size_t size = mib; size <= 3 * mib; size += mib / 2) {
        newest = on.commands.allocate(size).id();
        EXPECT_LE(on.commands.state().pool.idle_bytes(), 4 * mib);
    }
    on.commands.allocate(5 * mib);
    EXPECT_EQ(on.commands.allocate(3 * mib).id(), newest);
}

TEST(buffer_pool, one_byte_past_the_largest_buffer_throws) {
    rig on;
    const std::size_t limit = test_device().info().max_buffer_bytes;
    EXPECT_TRUE(throws_with<memory_error>([&] { on.commands.allocate(limit + 1); },
                                          {std::to_string(limit + 1), std::to_string(limit)}));
    EXPECT_THROW(on.commands.allocate(~std::size_t{0}), memory_error);
    EXPECT_EQ(on.read(on.make({1, 2})), (bytes{1, 2}));
}

TEST(buffer_pool, rounding_up_never_causes_a_failure) {
    rig on(device_with_memory(mib + 1, 2 * mib + 2));
    const buffer a = on.commands.allocate(mib + 1);
    EXPECT_TRUE(on.commands.allocate(mib + 1));

    rig tight(device_with_memory(4 * mib, 2 * mib + 1));
    EXPECT_TRUE(tight.commands.allocate(2 * mib + 1));
}

TEST(buffer_pool, siblings_share_the_total_and_pools_are_released_first) {
    const device small = device_with_memory(8 * mib, 8 * mib);
    rig a(small);
    rig b(small, &a);
    b.commands.allocate(2 * mib);
    {
        const buffer most = a.commands.allocate(7 * mib);
        EXPECT_EQ(b.commands.state().pool.idle_bytes(), 0U);
        EXPECT_TRUE(throws_with<memory_error>([&] { b.commands.allocate(2 * mib); },
                                              {std::to_string(2 * mib), std::to_string(8 * mib)}));
    }
    EXPECT_TRUE(b.commands.allocate(2 * mib));
}

TEST(buffer_pool, a_command_short_of_memory_is_retried_with_the_pool_empty) {
    rig on;
    const queue_state& state = on.commands.state();
    on.commands.allocate(1000);
    state.enqueue("test", [&] {
        return state.pool.idle_bytes() == 0 ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
    });
    EXPECT_TRUE(throws_with<memory_error>(
        [&] { state.enqueue("test", [] { return CL_MEM_OBJECT_ALLOCATION_FAILURE; }); },
        {std::to_string(test_device().info().memory_bytes)}));
}

}  // namespace
}  // namespace sinter::detail::device_testing
