#include "support/fixture.hpp"

// These run both shapes whatever the device, at sizes round every boundary of a launch.

namespace sinter_test {
namespace {

/// Narrow and wide arrays, the position, and an update in place, which shows a position met twice.
testing::AssertionResult computes_every_element(const sn::context& ctx, std::size_t size) {
    const sn::vector<std::uint8_t> bytes(ctx,
                                         tabulate<std::uint8_t>(size, [](int i) { return 7 * i; }));
    sn::vector<std::uint8_t> average(ctx, size);
    sn::vector<float> updated(ctx, std::vector<float>(size, 0.5F));
    sn::vector<std::int64_t> wide(ctx, size);
    average = (bytes + 255) / 2;
    updated += sn::index();
    wide = sn::index() - bytes;

    const auto byte = [](int i) { return 7 * i % 256; };
    auto result =
        holds(average, tabulate<std::uint8_t>(size, [&](int i) { return (byte(i) + 255) / 2; }));
    if (result) result = holds(updated, tabulate<float>(size, [](int i) { return i + 0.5; }));
    if (result)
        result = holds(wide, tabulate<std::int64_t>(size, [&](int i) { return i - byte(i); }));
    return result << "\nat size " << size;
}

void check_round_powers_of_two(const sn::context& ctx, int least_power, int most_power) {
    for (int power = least_power; power <= most_power; ++power) {
        const std::size_t middle = std::size_t{1} << power;
        for (const std::size_t size : {middle - 1, middle, middle + 1})
            ASSERT_TRUE(computes_every_element(ctx, size));
    }
}

SINTER_TEST_SUITE(KernelShape);

TEST_P(KernelShape, BothAreRightAtEverySmallBoundary) {
    for (const sn::kernel_shape shape : {sn::kernel_shape::cpu, sn::kernel_shape::gpu})
        check_round_powers_of_two(shared_context(GetParam(), {.shape = shape}), 0, 13);
}

TEST_P(KernelShape, BothAreRightAtEveryLargeBoundarySlow) {
    for (const sn::kernel_shape shape : {sn::kernel_shape::cpu, sn::kernel_shape::gpu})
        check_round_powers_of_two(shared_context(GetParam(), {.shape = shape}), 14, 17);
}

TEST_P(KernelShape, WorkGroupsMayBeCapped) {
    for (const std::size_t cap : {1U, 12U})
        check_round_powers_of_two(
            shared_context(GetParam(), {.shape = sn::kernel_shape::gpu, .max_group_size = cap}), 3,
            8);
}

TEST_P(KernelShape, OutputsLargerThanTheCacheAreRightSlow) {
    // A small cache makes the CPU shape stream from the least size that it ever does.
    const sn::context streaming =
        changed_context(GetParam(), [](detail::device_info& info) { info.cache_bytes = 0; });
    constexpr std::size_t size = 6'000'011;
    const std::vector<std::int64_t> got = sn::eval(streaming, sn::arange(size)).to_host();
    ASSERT_EQ(got.size(), size);
    for (std::size_t i = 0; i != size; ++i)
        if (got[i] != static_cast<std::int64_t>(i)) FAIL() << got[i] << " at " << i;
}

}  // namespace
}  // namespace sinter_test
