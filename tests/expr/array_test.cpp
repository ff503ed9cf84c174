#include <array>
#include <span>
#include <utility>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using floats = sn::vector<float>;

static_assert(std::is_same_v<floats, sn::array<float, 1>>);
static_assert(std::is_nothrow_move_constructible_v<floats>);

SINTER_TEST_SUITE(Array);

TEST_P(Array, IsBuiltFromAListACountOrAHostRange) {
    const floats listed = {1, 2, 3};
    EXPECT_TRUE(holds(listed, {1, 2, 3}));
    EXPECT_TRUE(holds(floats(3, 10.0F), {10, 10, 10}));
    EXPECT_TRUE(holds(floats(3), {0, 0, 0}));
    EXPECT_TRUE(holds(floats{3}, {3}));
    EXPECT_TRUE(holds(sn::vector<int>(2, 7), {7, 7}));

    const std::array<float, 3> host{4, 5, 6};
    const float plain[] = {7, 8};
    EXPECT_TRUE(holds(floats(host), {4, 5, 6}));
    EXPECT_TRUE(holds(floats(std::span(host).last(2)), {5, 6}));
    EXPECT_TRUE(holds(floats(plain), {7, 8}));
    EXPECT_EQ(listed.size(), 3U);
    EXPECT_EQ(listed.shape(), std::array{std::size_t{3}});
    EXPECT_EQ(listed.context(), ctx);
    EXPECT_EQ(listed.data_parts(), ctx.size());
}

TEST_P(Array, EveryConstructorTakesAContext) {
    const sn::context other = fresh_context(GetParam());
    const floats listed(other, {1, 2});
    const std::array<floats, 6> arrays{floats(other),          floats(other, 2),
                                       floats(other, 2, 5.0F), floats(other, std::vector{3.0F}),
                                       floats(other, -listed), floats(other, sn::arange(2))};
    const std::array<std::vector<float>, 6> expected{{{}, {0, 0}, {5, 5}, {3}, {-1, -2}, {0, 1}}};
    for (std::size_t k = 0; k != arrays.size(); ++k) {
        EXPECT_EQ(arrays[k].context(), other) << k;
        EXPECT_TRUE(holds(arrays[k], expected[k])) << k;
    }
}

TEST_P(Array, HasReadItsHostRangeWhenTheConstructorReturns) {
    std::vector<float> host = counting<float>(100'000);
    const floats x(host);
    host.assign(host.size(), -1);
    EXPECT_TRUE(holds(x, counting<float>(host.size())));
}

TEST_P(Array, IsZeroFilledEvenInReusedMemory) {
    const std::vector<float> zeros(1000);
    EXPECT_EQ(floats(counting<float>(1000)).size(), 1000U);
    EXPECT_TRUE(holds(floats(1000), zeros));

    EXPECT_EQ(floats(counting<float>(1000)).size(), 1000U);
    floats updated(1000);
    updated += 1;
    EXPECT_TRUE(holds(updated, std::vector<float>(1000, 1)));

    floats poked(1000);
    poked[500] = 0;
    EXPECT_TRUE(holds(poked, zeros));
}

TEST_P(Array, HoldsBools) {
    sn::vector<bool> flags = {true, false, true};
    flags[1] = true;
    flags[2] = false;
    EXPECT_TRUE(holds(flags, {true, true, false}));
    EXPECT_TRUE(holds(sn::vector<bool>(2, true), {true, true}));
}

TEST_P(Array, ElementsAreReadAndWrittenInEveryPart) {
    constexpr std::size_t size = 3001;
    std::vector<float> host = counting<float>(size);
    floats x(host);
    for (std::size_t i = 0; i < size; i += 50) {
        const float old = x[i];
        EXPECT_EQ(old, host[i]);
        x[i] = host[i] = -old;
    }
    x[1] = x[size - 1];
    host[1] = host[size - 1];
    EXPECT_TRUE(holds(x, host));
    EXPECT_EQ(static_cast<float>(std::as_const(x)[2]), 2);
}

TEST_P(Array, AnElementOutOfRangeThrows) {
    floats x = {1, 2, 3};
    EXPECT_TRUE(throws<sn::range_error>([&] { x[7] = 0; }, {"7", "3"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { x[-1] = 0; }));
    EXPECT_TRUE(throws<sn::range_error>([&] { ADD_FAILURE() << static_cast<float>(x[3]); }));
    EXPECT_TRUE(holds(x, {1, 2, 3}));
}

TEST_P(Array, ResizeKeepsThePrefixAndZeroFills) {
    std::vector<float> host = counting<float>(1000);
    floats x(host);
    for (const std::size_t size : {5003U, 5003U, 700U, 1000U, 2U, 0U, 3U}) {
        x.resize(size);
        host.resize(size);
        EXPECT_TRUE(holds(x, host)) << size;
    }
    floats shapeless;
    shapeless.resize(2);
    EXPECT_TRUE(holds(shapeless, {0, 0}));
}

TEST_P(Array, FillSetsEveryElement) {
    floats x(1001);
    x.fill(2.5F);
    EXPECT_TRUE(holds(x, std::vector(1001, 2.5F)));
    x.fill(-0.0F);
    EXPECT_TRUE(holds(x, std::vector(1001, -0.0F)));
    EXPECT_TRUE(holds(floats(2, -0.0F), {-0.0F, -0.0F}));
}

TEST_P(Array, EmptyIsOrdinary) {
    const std::uint64_t launches = ctx.stats().launches;
    floats x(0);
    floats y(std::vector<float>{});
    x = x + 2 * y;
    x += sn::index();
    x.fill(1);
    sn::tie(x, y) = sn::pack(y, x);
    x.from_host(std::span<const float>{});
    EXPECT_TRUE(x.empty());
    EXPECT_TRUE(holds(x, {}));
    EXPECT_TRUE(holds(sn::eval(-y), {}));
    EXPECT_TRUE(holds(floats(x), {}));
    EXPECT_TRUE(holds(floats(), {}));
    EXPECT_EQ(ctx.stats().launches, launches);
}

TEST_P(Array, ANegativeSizeThrows) {
    EXPECT_TRUE(throws<sn::shape_error>([] { ADD_FAILURE() << floats(-3).size(); }, {"-3"}));
}

}  // namespace
}  // namespace sinter_test
