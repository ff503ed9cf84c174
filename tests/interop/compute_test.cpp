#define CL_TARGET_OPENCL_VERSION 200
#include <boost/compute/algorithm/reverse.hpp>
#include <boost/compute/utility/program_cache.hpp>
#include <sinter/interop/compute.hpp>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

namespace compute = boost::compute;

struct ComputeVectors : testing::Test {
    compute::device device{devices_of(layout::one_device).front().handle()};
    compute::context context{device};
    compute::command_queue queue{context, device};
    sn::context ctx = sn::context_from(queue, test_options());
};

TEST_F(ComputeVectors, TakePartInStatementsWithNoCopy) {
    const std::vector<int> given = counting<int>(6);
    compute::vector<int> x(6, context);
    compute::vector<int> y(6, context);
    sn::wait_for(ctx, queue.enqueue_write_buffer_async(x.get_buffer(), 0, 24, given.data()));

    sn::wrap(ctx, y) = sn::wrap(ctx, std::as_const(x)) + 1;
    std::vector<int> got(6);
    queue.enqueue_read_buffer(y.get_buffer(), 0, 24, got.data());
    EXPECT_EQ(got, (std::vector{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(ctx.stats().allocations, 0U);
    EXPECT_EQ(ctx.stats().bytes_to_device + ctx.stats().bytes_to_host, 0U);
    EXPECT_EQ(int(sn::wrap(ctx, y, 2, 3)(1, 0)), 4);
}

TEST_F(ComputeVectors, SizesAreChecked) {
    compute::vector<int> none(context);
    EXPECT_TRUE(sn::wrap(ctx, none).empty());
    compute::vector<int> three(3, context);
    EXPECT_THROW(sn::wrap(ctx, three, 2, 2), sn::shape_error);
}

SINTER_TEST_SUITE(ComputeRange);

TEST_P(ComputeRange, AlgorithmsRunOnEachPartInOrderWithStatements) {
    std::vector<int> expected = counting<int>(60);
    sn::matrix<int> m(20, 3);
    m.from_host(expected);
    for (int& value : expected) value += 1;
    std::vector<sn::compute_range<int>> parts;
    for (std::size_t part = 0; part != ctx.size(); ++part) parts.emplace_back(m, part);

    sn::fuse([&] {
        m += sn::cast<int>(sn::index() < 60);
        auto next = expected.begin();
        for (sn::compute_range<int>& part : parts) {
            compute::reverse(part.begin(), part.end(), part.queue());
            const auto size = static_cast<std::ptrdiff_t>(part.size());
            std::reverse(next, next + size);
            next += size;
        }
        EXPECT_EQ(next, expected.end());
    });
    EXPECT_TRUE(holds(m, expected));

    // Oclgrind cannot release programs as late as these caches would.
    for (sn::compute_range<int>& part : parts)
        compute::program_cache::get_global_cache(part.queue().get_context())->clear();
}

TEST_P(ComputeRange, AnEmptyArrayIsAnEmptyRange) {
    const sn::vector<int> none;
    const sn::compute_range range(none, 0);
    EXPECT_EQ(range.size(), 0U);
    EXPECT_TRUE(range.begin() == range.end());
}

}  // namespace
}  // namespace sinter_test
