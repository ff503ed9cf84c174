#include "support/property.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdlib>
#include <sstream>

namespace sinter_test {

void check_property(
    int cases, std::size_t max_effort,
    const std::function<testing::AssertionResult(random_engine&, std::size_t effort)>& property) {
    const rc::detail::TestParams parameters =
        std::getenv("RC_PARAMS") != nullptr
            ? rc::detail::configuration().testParams
            : rc::detail::TestParams{.seed = 1, .maxSuccess = cases};
    rc::detail::TestListenerAdapter silent;
    const std::unordered_map<std::string, rc::detail::Reproduce> nothing_to_reproduce;
    const auto result = rc::detail::checkTestable(
        [&] {
            random_engine random(*rc::gen::noShrink(
                rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>())));
            const testing::AssertionResult outcome =
                property(random, *rc::gen::inRange<std::size_t>(1, max_effort + 1));
            if (!outcome) RC_FAIL(outcome.message());
        },
        rc::detail::TestMetadata{}, parameters, silent, nothing_to_reproduce);

    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>())
        << report.str() << "\nRC_PARAMS=\"seed=" << parameters.seed
        << " max_success=" << parameters.maxSuccess << "\" repeats this run.";
}

}  // namespace sinter_test
