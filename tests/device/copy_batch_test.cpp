#include "fixtures.hpp"

#include <array>

namespace sinter::detail::device_testing {
namespace {

enum class distance : std::uint8_t { same_queue, same_context, other_context, last_device };

class copies : public testing::TestWithParam<distance> {
protected:
    rig a;
    rig other{GetParam() == distance::last_device ? devices().back() : test_device(),
              GetParam() == distance::same_context ? &a : nullptr};
    rig& b = GetParam() == distance::same_queue ? a : other;
};

TEST_P(copies, move_exactly_their_ranges_both_ways) {
    const buffer x = a.make({1, 2, 3, 4, 0});
    const buffer y = b.make({0, 6, 7, 8, 9});
    copy_batch batch(std::array{range_copy{a.range(x, 3, 1), b.range(y, 0, 1)}, range_copy{},
                                range_copy{b.range(y, 1, 1), a.range(x, 4, 1)},
                                range_copy{a.range(x, 0, 2), b.range(y, 3, 2)}});
    copy_batch moved = std::move(batch);
    moved.complete();
    moved.complete();
    EXPECT_EQ(a.read(x), (bytes{1, 2, 3, 4, 6}));
    EXPECT_EQ(b.read(y), (bytes{4, 6, 7, 1, 2}));
    EXPECT_EQ(a.counts.bytes_exchanged + other.counts.bytes_exchanged, &a == &b ? 0U : 4U);
    EXPECT_EQ(a.counts.bytes_to_host + other.counts.bytes_to_host, 0U);
}

TEST_P(copies, keep_the_order_of_both_queues) {
    const bytes values = random_bytes(5000);
    const buffer source = a.make(values);
    const buffer destination = b.make(values);
    const buffer busy = b.make(bytes(20'000));
    for (std::uint8_t round = 0; round < 10; ++round) {
        a.add(source, 1);
        b.add(busy, 1);
        b.add(destination, 100);
        copy_batch batch(std::array{range_copy{a.whole(source), b.whole(destination)}});
        b.add(busy, 1);
        batch.complete();
        a.add(source, 2);
        b.add(destination, 7);
        ASSERT_TRUE(b.read(destination) == plus(values, static_cast<std::uint8_t>(3 * round + 8)));
    }
}

TEST_P(copies, outlive_their_batches_and_sources) {
    constexpr std::size_t count = 600;
    const bytes values = random_bytes(count);
    const buffer destination = b.make(bytes(count));
    for (std::size_t i = 0; i < count; ++i) {
        const buffer source = a.make({values[i]});
        copy_batch(std::array{range_copy{a.whole(source), b.range(destination, i, 1)}}).complete();
    }
    EXPECT_EQ(b.read(destination), values);
}

TEST_P(copies, may_be_dropped_or_refused) {
    const buffer x = a.make({1, 2});
    const buffer y = b.make({0, 0});
    { const copy_batch dropped(std::array{range_copy{a.whole(x), b.whole(y)}}); }
    EXPECT_THROW(copy_batch(std::array{range_copy{a.whole(x), b.range(y, 0, 1)}}), device_error);
    EXPECT_EQ(a.read(x), (bytes{1, 2}));
}

std::string distance_name(const testing::TestParamInfo<distance>& each) {
    return std::array{"same_queue", "same_context", "other_context", "last_device"}[each.index];
}

INSTANTIATE_TEST_SUITE_P(distances, copies,
                         testing::Values(distance::same_queue, distance::same_context,
                                         distance::other_context, distance::last_device),
                         distance_name);

TEST(large_copies, cross_contexts_between_any_kinds_of_memory) {
    const bytes values = random_bytes((std::size_t{16} << 20) + 1001);
    for (const bool from_staged : {false, true}) {
        for (const bool to_staged : {false, true}) {
            rig a;
            rig b;
            transfer_policy_of(a.commands).staged = from_staged;
            transfer_policy_of(b.commands).staged = to_staged;
            const buffer source = a.make(values);
            const buffer destination = b.commands.allocate(values.size());
            b.commands.zero(destination, 0, values.size());
            copy_batch(std::array{range_copy{a.whole(source), b.whole(destination)}}).complete();
            a.commands.zero(source, 0, values.size());
            EXPECT_TRUE(b.read(destination) == values) << from_staged << to_staged;
        }
    }
}

}  // namespace
}  // namespace sinter::detail::device_testing
