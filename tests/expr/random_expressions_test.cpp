#include "support/fixture.hpp"
#include "support/property.hpp"
#include "support/random_formula.hpp"

namespace sinter_test {
namespace {

/// One kernel of several outputs that share subexpressions, run at several sizes.
void check_random_kernels(layout parts, sn::kernel_shape shape, int kernels) {
    const sn::context ctx = shared_context(parts, {.contract = false, .shape = shape});
    check_property(kernels, 1, [&](random_engine& random, std::size_t /*effort*/) {
        const random_engine structure(random());
        for (int run = 0; run != 3; ++run) {
            const std::size_t size = std::max<std::size_t>(random_size(random), 2);
            formula_generator generator(structure, random, size, rounds_divide_and_sqrt(ctx));
            formulas outputs;
            for (const std::size_t depth : {1U, 2U, 2U, 3U, 3U, 4U, 4U, 5U})
                outputs.push_back(generator.make(depth));
            if (auto result = agrees_with_model(ctx, outputs, size); !result) return result;
        }
        return testing::AssertionSuccess();
    });
}

SINTER_TEST_SUITE(RandomExpressions);

TEST_P(RandomExpressions, AgreeWithTheModel) {
    check_random_kernels(GetParam(), test_options().shape, 4);
}

TEST_P(RandomExpressions, AgreeWithTheModelInBothShapesSlow) {
    check_random_kernels(GetParam(), sn::kernel_shape::cpu, 8);
    check_random_kernels(GetParam(), sn::kernel_shape::gpu, 8);
}

}  // namespace
}  // namespace sinter_test
