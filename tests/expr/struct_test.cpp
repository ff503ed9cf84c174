#include <sstream>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

SINTER_TEST_SUITE(Struct);

using sn::_;
using sn::field;
using sn::range;

struct particle {
    char tag;
    double mass;
    bool operator==(const particle&) const = default;
};
SINTER_STRUCT(particle, tag, mass);

struct link {
    int from, to, cost;
    bool operator==(const link&) const = default;
};
SINTER_STRUCT(link, from, to, cost);

struct colour {
    std::uint8_t red, green, blue;
    bool operator==(const colour&) const = default;
};
SINTER_STRUCT(colour, red, green, blue);

struct body {
    bool is_alive;
    sn::half heat;
    std::complex<float> phase;
    sn::float3 place;
    particle core;
    std::array<colour, 2> coat;
    bool operator==(const body&) const = default;
};
SINTER_STRUCT(body, is_alive, heat, phase, place, core, coat);

struct large {
    std::array<double, 150> values;
    bool operator==(const large&) const = default;
};
SINTER_STRUCT(large, values);

#pragma pack(push, 1)
struct packed {
    char tag;
    double mass;
};
#pragma pack(pop)
SINTER_STRUCT(packed, tag, mass);

struct incomplete {
    int named;
    char also_named, in_the_padding;
};
SINTER_STRUCT(incomplete, named, also_named);

struct oversized {
    std::array<float, 257> values;
};
SINTER_STRUCT(oversized, values);

SINTER_FUNCTION(particle, heavier, (particle, p)(double, by), p.mass *= by; ++p.tag; return p;);

constexpr std::size_t n = 70;

std::vector<link> some_links() {
    return tabulate<link>(n, [](int i) { return link{i, 100 + i, -i}; });
}

TEST_P(Struct, PassesThroughAUsersFunction) {
    sn::vector<particle> p = {{'a', 1.5}, {'b', 2.5}};
    p = heavier(p, 2);
    EXPECT_EQ(p.to_host(), (std::vector<particle>{{'b', 3}, {'c', 5}}));
}

TEST(StructLayout, OneThatTheDeviceWouldNotShareIsCaught) {
    EXPECT_TRUE(throws<sn::device_error>([] { sn::vector<packed>(1); }, {"packed", "mass"}));
    EXPECT_TRUE(throws<sn::device_error>([] { sn::vector<incomplete>(1); }, {"not named"}));
    EXPECT_TRUE(throws<sn::device_error>([] { sn::vector<oversized>(1); }, {"256"}));
}

TEST_P(Struct, ElementsAndPrinting) {
    sn::vector<link> links = {{1, 2, 3}, {4, 5, 6}};
    EXPECT_EQ(links[1].to, 5);
    links[0] = links[1];
    field(links, &link::cost)[1] += 2;
    std::ostringstream out;
    out << links;
    EXPECT_EQ(out.str(), "[(4,5,6) (4,5,8)]");
}

TEST_P(Struct, WritingFieldsLeavesTheOthersAlone) {
    std::vector<link> host = some_links();
    sn::vector<link> links(host);
    auto from = field(links, &link::from);
    auto to = field(links, &link::to);

    swap(from, to);
    for (link& next : host) std::swap(next.from, next.to);
    ASSERT_EQ(links.to_host(), host);

    from = sn::reverse(to);
    for (std::size_t i = 0; i != n; ++i) host[i].from = host[n - 1 - i].to;
    ASSERT_EQ(links.to_host(), host);

    to(range(1, _)) = from(range(0, n - 1));
    for (std::size_t i = 1; i != n; ++i) host[i].to = host[i - 1].from;
    ASSERT_EQ(links.to_host(), host);

    from[to % 2 == 0] = 7;
    for (link& next : host) next.from = next.to % 2 == 0 ? 7 : next.from;
    ASSERT_EQ(links.to_host(), host);
}

TEST_P(Struct, SlowScattersAndSlicesOfFields) {
    std::vector<link> host = some_links();
    sn::vector<link> links(host);
    const sn::vector<int> at = {69, 3, 69}, values = {1, 2, 3};

    field(links, &link::to)[at] = values;
    host[3].to = 2;
    host[69].to = 3;
    sn::scatter_add(field(links, &link::cost), at, values);
    host[3].cost += 2;
    host[69].cost += 4;
    ASSERT_EQ(links.to_host(), host);

    auto every_third = links(range(1, _, 3));
    sn::tie(field(every_third, &link::from), field(every_third, &link::cost)) =
        sn::pack(field(every_third, &link::cost), 5);
    for (std::size_t i = 1; i < n; i += 3) host[i] = {host[i].cost, host[i].to, 5};
    ASSERT_EQ(links.to_host(), host);

    links[at] = sn::make<link>(values, 0, 0);
    host[3] = {2, 0, 0};
    host[69] = {3, 0, 0};
    field(links, &link::to)(range(8, 9)) = sn::vector<int>{-1};
    host[8].to = -1;
    ASSERT_EQ(links.to_host(), host);

    // The stencil's halo comes from other parts, of the array that is being written.
    field(links, &link::cost) = sn::neighbor(field(links, &link::from), 1, sn::edge::wrap);
    for (std::size_t i = 0; i != n; ++i) host[i].cost = host[(i + 1) % n].from;
    ASSERT_EQ(links.to_host(), host);
}

TEST_P(Struct, BlankArraysAndLocalsOfFuse) {
    sn::vector<colour> blank(n), result(n);
    field(blank, &colour::green) = sn::index();
    sn::fuse([&] {
        sn::vector<colour> local(n);
        field(local, &colour::red) = field(blank, &colour::green) + 1;
        field(local, &colour::blue) = 9;
        result = local;
        field(blank, &colour::blue) = 3;
        field(blank, &colour::red) = field(local, &colour::blue);
    });
    const auto byte = [](int i) { return static_cast<std::uint8_t>(i); };
    EXPECT_EQ(blank.to_host(), tabulate<colour>(n, [&](int i) { return colour{9, byte(i), 3}; }));
    EXPECT_EQ(result.to_host(), tabulate<colour>(n, [&](int i) {
                  return colour{byte(i + 1), 0, 9};
              }));
}

TEST_P(Struct, MembersOfEveryKind) {
    const body example{true, 1.5, {2, 3}, {4, 5, 6}, {'x', 7}, {{{1, 2, 3}, {4, 5, 6}}}};
    std::vector<body> host(n, example);
    host[1].heat = 2;
    sn::vector<body> bodies(host);
    sn::vector<bool> same;
    sn::fuse([&] {
        same = bodies == example;
        field(bodies, &body::is_alive) = sn::index() % 2;
        field(bodies, &body::heat) *= 2;
        imag(field(bodies, &body::phase)) = field(field(bodies, &body::core), &particle::mass);
        field(bodies, &body::place) += 1;
        field(bodies, &body::coat, 1) = field(bodies, &body::coat, 0);
    });
    for (std::size_t i = 0; i != n; ++i)
        host[i] = {i % 2 != 0, host[i].heat * 2, {2, 7},
                   {5, 6, 7},  {'x', 7},         {{{1, 2, 3}, {1, 2, 3}}}};
    EXPECT_EQ(bodies.to_host(), host);
    EXPECT_TRUE(holds(same, tabulate<bool>(n, [](int i) { return i != 1; })));
    EXPECT_TRUE(throws<sn::range_error>([&] { field(bodies, &body::coat, 2); }));
}

const auto cheaper = [](auto a, auto b) {
    return sn::where(field(a, &link::cost) < field(b, &link::cost), a, b);
};

TEST_P(Struct, ReducesWithAUsersOperator) {
    const sn::vector<link> links(some_links());
    const sn::scalar<link> best = sn::reduce(links, link{}, cheaper);
    EXPECT_EQ(best.get(), (link{69, 169, -69}));
    EXPECT_EQ(field(best, &link::to).get(), 169);
    EXPECT_EQ(sn::reduce(sn::vector<link>(0), link{1, 2, 3}, cheaper).get(), (link{1, 2, 3}));
}

TEST_P(Struct, SlowViewsAndAxes) {
    const std::vector<link> host = some_links();
    const sn::matrix<link> grid = sn::reshape(sn::vector<link>(host), 2, 35);
    const link edge{1, 2, 3};
    EXPECT_EQ(sn::reduce(grid, edge, cheaper, sn::axis{1}).to_host(),
              (std::vector{host[34], host[69]}));
    EXPECT_EQ(sn::reduce(grid, edge, cheaper, sn::axis{0}).to_host(),
              std::vector(host.begin() + 35, host.end()));
    const sn::matrix<link> turned = sn::pad(sn::transpose(grid), 1, sn::edge::constant(edge));
    EXPECT_EQ(turned(0, 1), edge);
    EXPECT_EQ(turned(35, 2), host[69]);
    EXPECT_EQ(sn::concat(grid, grid)(3, 1), host[36]);
}

TEST(LargeStruct, SlowIsFilledFromTheHostAndUpdated) {
    large example{};
    std::ranges::copy(counting<double>(150), example.values.begin());
    sn::vector<large> all(shared_context(layout::one_device), 20, example);
    field(all, &large::values, 149) += field(all, &large::values, 2);
    example.values[149] += 2;
    EXPECT_EQ(all.to_host(), std::vector(20, example));
}

}  // namespace
}  // namespace sinter_test
