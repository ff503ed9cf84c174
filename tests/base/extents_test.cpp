#include <sinter/base/extents.hpp>

#include <gtest/gtest.h>

#include "support/errors.hpp"
#include "support/values.hpp"

namespace sinter_test {
namespace {

using detail::extents;

TEST(Extents, AreRowMajor) {
    const extents shape{2, 3, 5};
    EXPECT_EQ(shape.rank(), 3U);
    EXPECT_EQ(shape.size(), 30);
    EXPECT_EQ(shape.stride(0), 15);
    EXPECT_EQ(shape.stride(1), 5);
    EXPECT_EQ(shape.stride(2), 1);
    EXPECT_EQ(shape.to_array<3>(), (std::array<std::size_t, 3>{2, 3, 5}));
    EXPECT_EQ(detail::make_extents(shape.to_array<3>()), shape);
    EXPECT_EQ(to_string(shape), "(2, 3, 5)");
}

TEST(Extents, RankZeroHoldsOneElementAndAZeroExtentNone) {
    EXPECT_EQ(extents{}.size(), 1);
    EXPECT_EQ((extents{4, 0, 7}).size(), 0);
    EXPECT_NE(extents{}, extents{1});
    EXPECT_NE((extents{2, 3}), (extents{3, 2}));
}

TEST(Extents, SizesAre64Bit) {
    EXPECT_EQ((extents{1 << 20, 1 << 20}).size(), std::int64_t{1} << 40);
}

TEST(Extents, RefuseWhatCannotExist) {
    EXPECT_TRUE(throws<sn::shape_error>([] { detail::make_extents(3, -2); }, {"-2"}));
    EXPECT_TRUE(throws<sn::shape_error>([] { detail::make_extents(1, 1, 1, 1, 1, 1, 1, 1, 1); }));
    EXPECT_TRUE(throws<sn::memory_error>([] { detail::make_extents(1LL << 40, 1LL << 40); }));
    EXPECT_TRUE(throws<sn::memory_error>([] { detail::make_extents(1LL << 62); }));
}

TEST(Extents, BroadcastAsNumPyDoes) {
    const std::vector<std::array<extents, 3>> cases{
        {extents{3}, extents{3}, extents{3}},
        {extents{1}, extents{3}, extents{3}},
        {extents{}, extents{3}, extents{3}},
        {extents{1}, extents{0}, extents{0}},
        {extents{4, 1}, extents{3}, extents{4, 3}},
        {extents{8, 1, 6, 1}, extents{7, 1, 5}, extents{8, 7, 6, 5}},
    };
    for (const auto& [a, b, both] : cases) {
        SCOPED_TRACE(to_string(a) + " with " + to_string(b));
        EXPECT_EQ(broadcast(a, b), both);
        EXPECT_EQ(broadcast(b, a), both);
        EXPECT_TRUE(broadcasts_to(a, both));
        EXPECT_EQ(broadcasts_to(both, a), both == a);
    }
}

TEST(Extents, AMismatchNamesBothShapes) {
    EXPECT_TRUE(throws<sn::shape_error>([] { detail::broadcast({2, 3}, {4}); }, {"(2, 3)", "(4)"}));
    EXPECT_TRUE(throws<sn::shape_error>([] { detail::broadcast({0}, {2}); }, {"(0)", "(2)"}));
    EXPECT_FALSE(detail::broadcasts_to({3}, {4}));
}

}  // namespace
}  // namespace sinter_test
