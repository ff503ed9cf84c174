// Counts the primes below a limit. A cheap test rules out most numbers, and the rest are packed
// together, so that the costly test leaves no work-item idle beside a busy one.

#include <iostream>
#include <sinter/sinter.hpp>

namespace sn = sinter;

// clang-format off
SINTER_FUNCTION(int, least_factor, (int, n),
    for (int factor = 11; factor * factor <= n; factor += 2) {
        if (n % factor == 0) return factor;
    }
    return n;
);
// clang-format on

int main() try {
    constexpr int limit = 1'000'000;

    // The numbers and the mask are never in memory: only those that pass are written.
    const auto n = sn::cast<int>(sn::arange(limit));
    const auto no_small_factor = n % 2 != 0 && n % 3 != 0 && n % 5 != 0 && n % 7 != 0;
    const sn::vector<int> candidates = sn::compress(n, n > 1 && no_small_factor);

    const sn::vector<int> primes = sn::compress(candidates, least_factor(candidates) == candidates);

    const auto count = primes.size() + 4;            // With 2, 3, 5 and 7.
    const int greatest = primes[primes.size() - 1];  // Compaction keeps the order.
    std::cout << "Of " << limit << " numbers, " << candidates.size() << " took the costly test.\n"
              << count << " are prime, and the greatest is " << greatest << ".\n";
    return count == 78'498 && greatest == 999'983 ? 0 : 1;
} catch (const sn::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
