#include <sstream>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

SINTER_TEST_SUITE(Vec);

using sn::float3;
using sn::int2;

template <class T, std::size_t N>
void expect_lane_by_lane() {
    using vec = sn::vec<T, N>;
    constexpr std::size_t n = 45;
    std::vector<vec> host(n);
    for (std::size_t i = 0; i != n * N; ++i) host[i / N][i % N] = static_cast<T>(i * 7 % 101);
    const sn::vector<vec> v(host);
    sn::vector<vec> w;
    decltype(sn::sum(v)) total;
    sn::scalar<vec> least;
    sn::fuse([&] {
        w = v * 3 + sn::reverse(v) - host[1];
        sn::lane(w, N - 1) = sn::lane(v, 0);
        total = sn::sum(v);
        least = sn::min(v);
    });
    const std::vector<vec> got = w.to_host();
    for (std::size_t k = 0; k != N; ++k) {
        double sum = 0;
        T low = host[0][k];
        for (std::size_t i = 0; i != n; ++i) {
            const auto wanted = static_cast<T>(host[i][k] * 3 + host[n - 1 - i][k] - host[1][k]);
            ASSERT_EQ(got[i][k], k == N - 1 ? host[i][0] : wanted) << i << ' ' << k;
            sum += static_cast<double>(host[i][k]);
            low = std::min(low, host[i][k]);
        }
        EXPECT_EQ(static_cast<double>(total.get()[k]), sum);
        EXPECT_EQ(least.get()[k], low);
    }
}

TEST_P(Vec, ThreeNarrowLanes) { expect_lane_by_lane<std::uint8_t, 3>(); }

TEST_P(Vec, SlowEveryLaneCount) {
    expect_lane_by_lane<std::int64_t, 2>();
    expect_lane_by_lane<float, 4>();
    expect_lane_by_lane<std::int16_t, 8>();
    expect_lane_by_lane<std::int8_t, 16>();
    expect_lane_by_lane<double, 16>();
}

TEST_P(Vec, Geometry) {
    const sn::vector<float3> v = {{0, 3, 4}, {0, 0, 0}, {0x3p100F, 0x4p100F, 0}, {0, 0, 0x1p-120F}};
    const float3 up{0, 0, 1};
    sn::vector<float> lengths, heights, distances;
    sn::vector<float3> units, normals;
    sn::tie(lengths, heights, distances, units, normals) =
        sn::pack(length(v), inner(v, up), distance(v, v * 2), normalize(v), cross(v, up));
    const std::vector<float> wanted{5, 0, 0x5p100F, 0x1p-120F};
    for (std::size_t i = 0; i != wanted.size(); ++i) {
        EXPECT_FLOAT_EQ(lengths[i], wanted[i]);
        EXPECT_FLOAT_EQ(distances[i], wanted[i]);
    }
    EXPECT_TRUE(holds(heights, {4, 0, 0, 0x1p-120F}));
    EXPECT_EQ(units[1], float3{});
    EXPECT_FLOAT_EQ(units[2].y, 0.8F);
    EXPECT_FLOAT_EQ(units[3].z, 1);
    EXPECT_EQ(normals[2], (float3{0x4p100F, -0x3p100F, 0}));
}

TEST_P(Vec, AZeroDivisorIsAFaultOnlyWhereItsLaneIsUsed) {
    const sn::vector<int2> a = {{7, -7}, {9, 8}}, b = {{2, 2}, {3, 0}};
    sn::vector<int> first;
    sn::vector<int2> guarded;
    sn::tie(first, guarded) =
        sn::pack(sn::lane(a / b, 0), sn::where(sn::lane(b, 1) != 0, a % b, a / sn::constant<4>));
    EXPECT_TRUE(holds(first, {3, 3}));
    EXPECT_EQ(guarded.to_host(), (std::vector<int2>{{1, -1}, {2, 2}}));
    EXPECT_TRUE(throws<sn::error>([&] { (a / b).to_host(); }, {"zero"}));
    EXPECT_TRUE(throws<sn::range_error>([&] { sn::lane(a, 2); }));
}

TEST_P(Vec, DividesByAHostScalarEvenInTheOperatorOfReduce) {
    const sn::vector<int2> a = {{70, -7}, {9, -80}};
    const auto modular_sum = [](auto x, auto y) { return (x + y) % 10; };
    EXPECT_EQ(sn::reduce(a / 3, 0, modular_sum).get(), (int2{6, -8}));
}

TEST_P(Vec, ConversionsAndBits) {
    const sn::vector<std::uint32_t> words = {0x04030201, 0xff000080};
    const auto bytes = sn::bit_cast<sn::uchar4>(words);
    sn::vector<sn::uchar4> saturated;
    sn::vector<std::uint32_t> back;
    sn::vector<int2> made;
    sn::vector<bool> same;
    sn::tie(saturated, back, made, same) =
        sn::pack(bytes * 2.5F, sn::bit_cast<std::uint32_t>(add_sat(bytes, 1)),
                 sn::make<int2>(sn::index(), sn::field(bytes, &sn::uchar4::w)),
                 bytes == sn::uchar4{1, 2, 3, 4});
    std::ostringstream out;
    out << saturated << made << same << made[1];
    EXPECT_EQ(out.str(), "[(2,5,7,10) (255,0,0,255)][(0,4) (1,255)][true false](1,255)");
    EXPECT_TRUE(holds(back, {0x05040302, 0xff010181}));
}

TEST_P(Vec, SlowReductionsAlongAxes) {
    sn::matrix<float3> a(50, 700);
    a = sn::make<float3>(sn::index(0), sn::index(1), 1);
    EXPECT_EQ(sn::sum(a, sn::axis{0}).to_host(), tabulate<float3>(700, [](int i) {
                  return float3{1225, 50 * static_cast<float>(i), 50};
              }));
    EXPECT_EQ(sn::max(a, sn::axis{1}).to_host(), tabulate<float3>(50, [](int i) {
                  return float3{static_cast<float>(i), 699, 1};
              }));
    const float3 spread = sn::variance(a);
    EXPECT_NEAR(spread.x, 208.25, 1e-2);
    EXPECT_EQ(spread.z, 0);
    EXPECT_EQ(sn::dot(a(0), a(1) * float3{1, 0, 2}).get(), 1400);
}

}  // namespace
}  // namespace sinter_test
