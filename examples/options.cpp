// Prices European calls twice: by the Black-Scholes formula, and by Monte Carlo.

#include <cmath>
#include <cstddef>
#include <iostream>
#include <numbers>
#include <sinter/sinter.hpp>
#include <utility>

namespace sn = sinter;

constexpr double spot = 100;
constexpr double rate = 0.05;
constexpr double volatility = 0.2;  // Over the one year that the options run.

sn::vector<double> closed_form(const sn::vector<double>& strike) {
    const auto normal_cdf = [](const auto& x) { return erfc(-x / std::numbers::sqrt2) / 2; };
    const auto d = (log(spot / strike) + rate) / volatility + volatility / 2;
    return spot * normal_cdf(d) - strike * std::exp(-rate) * normal_cdf(d - volatility);
}

/// The price and its standard error, from one pass. No path is ever in memory.
std::pair<double, double> monte_carlo(double strike, std::size_t paths, sn::rng& random) {
    const auto shock = volatility * random.normal<double>(paths);
    const auto price = spot * exp(rate - volatility * volatility / 2 + shock);
    const auto payoff = std::exp(-rate) * max(price - strike, 0);
    return sn::fuse([&] { return std::pair(mean(payoff), sqrt(variance(payoff) / paths)); });
}

int main() try {
    const sn::vector<double> strikes = {80, 90, 100, 110, 120};
    const sn::vector<double> exact = closed_form(strikes);

    sn::rng random(2024);
    bool agree = true;
    std::cout << "strike\tformula\tMonte Carlo\n";
    for (std::size_t i = 0; i < strikes.size(); ++i) {
        const auto [price, error] = monte_carlo(strikes[i], 1'000'000, random);
        std::cout << strikes[i] << '\t' << exact[i] << '\t' << price << " +- " << error << '\n';
        agree = agree && std::abs(price - exact[i]) < 4 * error;
    }
    std::cout << "They " << (agree ? "agree" : "do not agree") << " within four standard errors.\n";
    return agree ? 0 : 1;
} catch (const sn::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
