#include "fixtures.hpp"

#include <sstream>

namespace sinter::detail::device_testing {
namespace {

device made_up(const device_info& info) {
    return device(std::make_shared<const device_record>(device_record{nullptr, info, ""}));
}

device_info described(const char* name, const char* platform, const char* vendor,
                      const char* version, std::size_t compute_units) {
    device_info info;
    info.name = name;
    info.platform_name = platform;
    info.platform_vendor = vendor;
    info.platform_version = version;
    info.compute_units = compute_units;
    return info;
}

device nvidia(const char* name, std::size_t compute_units) {
    auto info = described(name, "NVIDIA CUDA", "NVIDIA Corporation", "OpenCL 3.0", compute_units);
    info.is_gpu = true;
    return made_up(info);
}

device cpu(const char* name, const char* platform, const char* vendor, const char* version) {
    auto info = described(name, platform, vendor, version, 16);
    info.is_cpu = info.shares_host_memory = true;
    return made_up(info);
}

device simulator() {
    auto info = described("Oclgrind Simulator", "Oclgrind", "Bristol", "OpenCL 1.2", 1);
    info.is_gpu = info.is_cpu = info.is_simulator = true;
    return made_up(info);
}

using list = std::vector<device>;

class selector : public testing::Test {
protected:
    static device pocl_device() {
        return cpu("pthread-Intel(R) Xeon", "Portable Computing Language", "The pocl project",
                   "OpenCL 3.0 PoCL 5.0");
    }

    list pick(std::string_view text) const { return select_from(present, text); }

    const device h100 = nvidia("NVIDIA H100", 132);
    const device rtx = nvidia("GeForce RTX 4090", 128);
    const device intel = cpu("Xeon", "Intel(R) OpenCL", "Intel(R) Corporation", "OpenCL 3.0");
    const device pocl_a = pocl_device();
    const device pocl_b = pocl_device();
    const device oclgrind = simulator();
    const list present = {h100, rtx, intel, pocl_a, pocl_b, oclgrind};
};

TEST_F(selector, kinds_take_one_cpu_platform_and_no_simulator) {
    EXPECT_EQ(pick("gpu"), (list{h100, rtx}));
    EXPECT_EQ(pick("cpu"), list{intel});
    EXPECT_EQ(pick("all"), (list{h100, rtx, intel}));
    EXPECT_EQ(select_from(list{pocl_a, pocl_b, oclgrind}, "all"), (list{pocl_a, pocl_b}));
    EXPECT_THROW(select_from(list{pocl_a, oclgrind}, "gpu"), device_error);
}

TEST_F(selector, a_simulator_is_taken_by_name_or_alone) {
    for (const char* text : {"oclgrind", "simulator", "5"}) EXPECT_EQ(pick(text), list{oclgrind});
    EXPECT_EQ(pick("opencl").size(), present.size() - 1);
    for (const char* text : {"all", "gpu", "cpu"}) {
        EXPECT_EQ(select_from(list{oclgrind}, text), list{oclgrind});
    }
}

TEST_F(selector, text_looks_at_platforms_before_devices) {
    EXPECT_EQ(pick("intel"), list{intel});
    EXPECT_EQ(select_from(list{h100, pocl_a}, "intel"), list{pocl_a});
    EXPECT_EQ(pick("pocl"), (list{pocl_a, pocl_b}));
    EXPECT_EQ(pick("nvidia"), (list{h100, rtx}));
    EXPECT_EQ(pick("h100"), list{h100});
}

TEST_F(selector, case_and_spaces_do_not_matter) {
    EXPECT_EQ(pick(" G P U "), (list{h100, rtx}));
    EXPECT_EQ(pick("rtx4090 ,\tportable computing"), (list{rtx, pocl_a, pocl_b}));
}

TEST_F(selector, terms_keep_their_order_and_repeat) {
    EXPECT_EQ(pick("0,0"), (list{h100, h100}));
    EXPECT_EQ(pick("cpu,1,h100"), (list{intel, rtx, h100}));
}

TEST_F(selector, a_term_that_matches_nothing_throws_and_lists_the_devices) {
    EXPECT_TRUE(throws_with<device_error>([&] { pick("cpu,nvidai"); },
                                          {"\"nvidai\"", "0: NVIDIA H100", "5: Oclgrind"}));
    for (const char* text : {"", " ", ",", "0,", "6", "-1", "4090", "99999999999999999999999"}) {
        EXPECT_THROW(pick(text), device_error) << text;
    }
    EXPECT_THROW(select_from(list{h100}, "3"), device_error);
    EXPECT_TRUE(throws_with<device_error>([] { select_from({}, "all"); }, {"install"}));
}

TEST_F(selector, the_order_does_not_depend_on_the_platforms) {
    const list expected = {h100, rtx, intel, pocl_a, oclgrind};
    list shuffled = expected;
    std::minstd_rand random(1);
    for (int i = 0; i < 50; ++i) {
        std::ranges::shuffle(shuffled, random);
        std::ranges::stable_sort(shuffled, listed_before, &device::info);
        ASSERT_EQ(shuffled, expected);
    }
}

TEST(discovery, each_device_is_described_and_picked_by_its_selector) {
    ASSERT_FALSE(devices().empty());
    for (const device& each : devices()) {
        EXPECT_EQ(select_devices(each.selector()), list{each});
        EXPECT_GE(each.compute_units(), 1U);
        EXPECT_GE(each.info().max_argument_bytes, 256U);
        EXPECT_LE(each.info().max_buffer_bytes, each.info().memory_bytes);
        std::ostringstream text;
        text << each;
        EXPECT_EQ(text.str(), each.name() + " (" + each.platform() + ")");
    }
}

TEST(discovery, the_default_follows_the_environment) {
    const device best = devices().front();
    const auto default_under = [](const std::optional<std::string>& value) {
        const scoped_variable variable("SINTER_DEVICES", value);
        return default_devices();
    };
    EXPECT_EQ(default_under(std::nullopt), list{best});
    EXPECT_EQ(default_under(""), list{best});
    EXPECT_EQ(default_under("0,0"), (list{best, best}));
    EXPECT_TRUE(throws_with<device_error>([&] { default_under("gpuu"); },
                                          {"SINTER_DEVICES", "gpuu", best.name()}));
}

TEST(discovery, a_capability_can_be_hidden) {
    const device limited = changed_device([](device_info& info) { info.has_double = false; });
    EXPECT_FALSE(limited.has_double());
    EXPECT_EQ(limited.handle(), test_device().handle());
    EXPECT_NE(limited, test_device());
}

TEST(discovery, sub_devices_compute) {
    const device whole = test_device();
    EXPECT_THROW(whole.split(0), device_error);
    EXPECT_THROW(whole.split(whole.compute_units() + 1), device_error);
    if (whole.is_gpu() || whole.compute_units() < 2) GTEST_SKIP() << "needs a CPU with two cores";

    const std::size_t half = whole.compute_units() / 2;
    const list parts = whole.split(half);
    ASSERT_GE(parts.size(), 2U);
    EXPECT_NE(parts[0], parts[1]);
    EXPECT_EQ(parts, whole.split(half));

    const temporary_cache cache;
    for (const device& part : parts) {
        EXPECT_EQ(part.compute_units(), half);
        rig on(part);
        const buffer memory = on.make({1, 2, 3});
        on.add(memory, 1);
        EXPECT_EQ(on.read(memory), (bytes{2, 3, 4}));
    }
    EXPECT_EQ(cache.files().size(), 1U);
}

}  // namespace
}  // namespace sinter::detail::device_testing
