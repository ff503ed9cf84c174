#pragma once

#include "harness/reduction.hpp"

#if BENCH_SINTER
namespace bench::random {

/// Times `z = draw(generator)`, whose mean and variance must be within six standard errors.
template <class Draw>
row distribution(const char* name, const char* description, double mean, double variance,
                 Draw draw) {
    const auto run = [=](std::size_t n) {
        sn::vector<float> z(n);
        sn::rng generator(1);
        return measure([&] { z = draw(generator); },
                       [&] {
                           const auto host = scratch<float>(n);
                           z.to_host(host);
                           const auto count = static_cast<double>(n);
                           const auto moment = [&](auto power) {
                               return host_sum(
                                          n, [&](std::size_t i) { return power(host[i] - mean); }) /
                                      count;
                           };
                           check_near("the mean's error", moment([](double d) { return d; }), 0,
                                      6 * std::sqrt(variance / count));
                           check_near("the variance", moment([](double d) { return d * d; }),
                                      variance, 6 * variance * std::sqrt(2 / count));
                       });
    };
    return {name, description, large, sizeof(float), run};
}

const workload rows{
    distribution("random/uniform", "uniform floats", 0.5, 1.0 / 12,
                 [](sn::rng& generator) { return generator.uniform<float>(); }),
    distribution("random/normal", "normal floats", 0, 1,
                 [](sn::rng& generator) { return generator.normal<float>(); }),
};

}  // namespace bench::random
#endif
