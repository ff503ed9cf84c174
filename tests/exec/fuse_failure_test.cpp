#include "support/fixture.hpp"

namespace sinter_test {
namespace {

TEST(FuseFailure, AnArrayThatLostAStatementThrowsWhenItIsRead) {
    const sn::context small = changed_context(
        layout::one_device, [](detail::device_info& info) { info.memory_bytes = 1 << 20; });
    sn::vector<float> done(small, 5, 1);
    sn::vector<float> lost(small, 1000, 1);
    std::vector<sn::vector<float>> too_many;
    const auto overfill = [&] {
        done += 1;
        lost += 1;
        for (int k = 0; k != 5; ++k) too_many.emplace_back(small, 1 << 16, 7);
        lost += 1;
    };
    EXPECT_THROW(sn::fuse(overfill), sn::memory_error);
    too_many.clear();
    EXPECT_TRUE(holds(done, {2, 2, 2, 2, 2}));
    EXPECT_THROW(lost.to_host(), sn::memory_error);
    lost = 4;
    EXPECT_EQ(lost[0], 4);
    EXPECT_NO_THROW(small.finish());
}

}  // namespace
}  // namespace sinter_test
