#include <sinter/base/error.hpp>

#include <gtest/gtest.h>

#include "support/errors.hpp"

namespace sinter_test {
namespace {

template <class... Errors>
constexpr bool are_sinter_errors = (std::is_convertible_v<Errors*, sinter::error*> && ...);

static_assert(are_sinter_errors<sinter::shape_error, sinter::device_error, sinter::build_error,
                                sinter::memory_error, sinter::range_error, sinter::io_error>);

TEST(Error, IsCaughtAsARuntimeErrorWithItsMessage) {
    EXPECT_TRUE(throws<std::runtime_error>([] { throw sinter::shape_error("why"); }, {"why"}));
}

}  // namespace
}  // namespace sinter_test
