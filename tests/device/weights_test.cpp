#include "fixtures.hpp"

#include <sinter/device/weights.hpp>

#include <cmath>

namespace sinter::detail::device_testing {
namespace {

TEST(weights, like_devices_are_equal_and_not_measured) {
    const temporary_cache cache;
    const device twin = changed_device([](device_info&) {});
    EXPECT_EQ(default_weights(std::vector{test_device(), twin, twin}), std::vector(3, 1.0));
    EXPECT_TRUE(default_weights({}).empty());
    EXPECT_TRUE(cache.files().empty());
}

TEST(weights, rounding_is_coarse_and_never_favours_a_slow_device) {
    EXPECT_EQ(weight_of_ratio(1), 1);
    EXPECT_EQ(weight_of_ratio(0.95), 1);
    EXPECT_EQ(weight_of_ratio(0.52), 0.5);
    EXPECT_EQ(weight_of_ratio(0.3), 0.25);
    EXPECT_EQ(weight_of_ratio(1.0 / 24), 1.0 / 256);

    double previous = 0;
    for (int step = -3000; step <= 0; ++step) {
        const double ratio = std::exp2(step / 200.0);
        const double weight = weight_of_ratio(ratio);
        ASSERT_GT(weight, 0);
        ASSERT_GE(weight, previous);
        ASSERT_TRUE(ratio >= 0.5 || weight <= ratio) << ratio;
        previous = weight;
    }
}

TEST(weights, unlike_devices_are_measured_once_and_stored) {
    if (test_device().info().is_simulator) GTEST_SKIP() << "a simulator is never measured";
    const temporary_cache cache;
    const auto small_device = [&](const char* name) {
        return changed_device([&](device_info& info) {
            info.name = name + cache.path().string();
            info.max_buffer_bytes = 1 << 20;
        });
    };
    const device a = small_device("a");
    const device b = small_device("b");

    const std::vector<double> weights = default_weights(std::vector{a, b});
    EXPECT_EQ(std::ranges::max(weights), 1);
    EXPECT_GT(std::ranges::min(weights), 0);
    EXPECT_EQ(default_weights(std::vector{b, a}), (std::vector{weights[1], weights[0]}));
    EXPECT_EQ(default_weights(std::vector{a, b, b}),
              (std::vector{weights[0], weights[1] / 2, weights[1] / 2}));
    const auto is_bandwidth = [](const auto& file) {
        return file.extension() == ".sinter-bandwidth";
    };
    EXPECT_EQ(std::ranges::count_if(cache.files(), is_bandwidth), 2);
}

}  // namespace
}  // namespace sinter::detail::device_testing
