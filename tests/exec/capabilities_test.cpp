#include <algorithm>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using floats = sn::vector<float>;

SINTER_TEST_SUITE(Capabilities);

TEST_P(Capabilities, AMissingDoubleIsAClearError) {
    const sn::context plain =
        changed_context(GetParam(), [](detail::device_info& info) { info.has_double = false; });
    floats x(plain, {1, 4});
    const std::string name = plain.devices().front().name();
    EXPECT_TRUE(throws<sn::device_error>([&] { x = sn::cast<double>(x) / 3; }, {"double", name}));
    EXPECT_TRUE(throws<sn::device_error>([&] { x = sqrt(sn::index()); }, {"double"}));
    EXPECT_TRUE(throws<sn::device_error>([&] { sn::vector<double>(plain, 2) += 1; }, {"double"}));
    EXPECT_TRUE(throws<sn::device_error>([&] { x = sn::vector<double>(plain, 2); }, {"double"}));
    EXPECT_TRUE(holds(x, {1, 4}));

    // Host doubles beside floats need none on the device.
    x = where(x > 1.5, x * 0.5, 0.25);
    EXPECT_TRUE(holds(x, {0.25, 2}));
    x = 0.1;
    EXPECT_TRUE(holds(x, {0.1F, 0.1F}));
    x += 0.1;
    EXPECT_TRUE(holds(x, {0.2F, 0.2F}));
}

TEST_P(Capabilities, OneByteTooManyIsAMemoryErrorWithBothSizes) {
    const sn::context small = changed_context(
        GetParam(), [](detail::device_info& info) { info.max_buffer_bytes = 65536; });
    const auto filled = [&](std::size_t size) { return sn::vector<std::uint8_t>(small, size, 7); };
    if (small.size() == 1)
        EXPECT_TRUE(throws<sn::memory_error>([&] { filled(65537); }, {"65537", "65536"}));
    else
        EXPECT_TRUE(holds(filled(65537), std::vector<std::uint8_t>(65537, 7)));
    EXPECT_TRUE(throws<sn::memory_error>([&] { filled(65537 * small.size()); }, {"65536"}));
    EXPECT_TRUE(holds(filled(65536), std::vector<std::uint8_t>(65536, 7)));
}

TEST_P(Capabilities, TheRealLargestBufferIsALimitToo) {
    std::size_t limit = 0;
    for (const sn::device& each : ctx.devices())
        limit = std::max(limit, each.info().max_buffer_bytes);
    sn::vector<std::uint8_t> x = {1, 2};
    EXPECT_TRUE(throws<sn::memory_error>([&] { x.resize((limit + 1) * ctx.size()); }));
    EXPECT_TRUE(throws<sn::memory_error>([] { sn::eval(sn::arange(std::int64_t{1} << 50)); }));
    EXPECT_TRUE(holds(x, {1, 2}));
}

TEST_P(Capabilities, RunningOutOfMemoryLeavesEverythingUsable) {
    constexpr std::size_t size = 1 << 14;
    const sn::context small = changed_context(GetParam(), [](detail::device_info& info) {
        info.memory_bytes = info.max_buffer_bytes = 10 * size * sizeof(float);
    });
    std::vector<floats> kept;
    kept.emplace_back(small, counting<float>(size));
    EXPECT_TRUE(throws<sn::memory_error>([&] {
        while (kept.size() != 100) kept.emplace_back(-kept.front());
    }));
    EXPECT_TRUE(holds(kept.back(), tabulate<float>(size, [](int i) { return -1.0 * i; })));
    kept.erase(kept.begin() + 1, kept.end());
    EXPECT_TRUE(
        holds(sn::eval(-kept.front()), tabulate<float>(size, [](int i) { return -1.0 * i; })));
}

}  // namespace
}  // namespace sinter_test
