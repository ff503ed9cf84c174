#include <sinter/exec/partition.hpp>

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "support/fixture.hpp"
#include "support/property.hpp"

namespace sinter_test {
namespace {

TEST(Partition, PartsTileTheRowsInProportionToTheWeights) {
    check_property(1000, 40, [](random_engine& random, std::size_t bits) {
        std::vector<double> weights(1 + random_below(6, random));
        for (double& weight : weights) weight = static_cast<double>(random_below(5, random));
        weights[random_below(weights.size(), random)] += 0.1;
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (double& weight : weights) weight /= total;
        const auto rows = static_cast<std::int64_t>(random_below(std::size_t{1} << bits, random));
        const auto columns = static_cast<std::int64_t>(1 + random_below(3, random));

        const detail::partition parts = detail::partition_of({rows, columns}, weights);
        std::int64_t end = 0;
        for (std::size_t k = 0; k != weights.size(); ++k) {
            const std::int64_t own_rows = parts[k].size() / columns;
            const double ideal = weights[k] * static_cast<double>(rows);
            const double slack = weights[k] == 0 ? 0 : 1 + static_cast<double>(rows) / 1000;
            if (parts[k].first != end || own_rows < 0 || own_rows * columns != parts[k].size() ||
                std::abs(static_cast<double>(own_rows) - ideal) > slack)
                return testing::AssertionFailure()
                       << "part " << k << " of " << rows << " rows with weights "
                       << testing::PrintToString(weights) << " has " << own_rows;
            end = parts[k].last;
        }
        return testing::AssertionResult(end == rows * columns) << "the parts end at " << end;
    });
}

TEST(Partition, ArraysFollowTheContextsWeights) {
    const std::vector three(3, devices_of(layout::one_device).front());
    sn::vector<int> x(sn::context(three, {2, 5, 3}, test_options()), 1000);
    EXPECT_EQ(x.map(0).size(), 200U);
    EXPECT_EQ(x.map(1).size(), 500U);
    EXPECT_EQ(x.map(2).size(), 300U);
}

TEST(Partition, APartOfWeightZeroDoesNothing) {
    const std::vector three(3, devices_of(layout::one_device).front());
    for (const std::vector<double>& weights : {std::vector{0.0, 1.0, 0.0}, {1.0, 0.0, 0.0}}) {
        const sn::context ctx(three, weights, test_options());
        const sn::vector<int> x(ctx, sn::arange(100));
        EXPECT_TRUE(holds(x, counting<int>(100)));
        EXPECT_EQ(ctx.stats().launches, 1U);
        EXPECT_EQ(ctx.stats().allocations, 1U);
    }
}

}  // namespace
}  // namespace sinter_test
