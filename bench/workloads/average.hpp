#pragma once

#include <cstdint>

#include "harness/elementwise.hpp"

namespace bench::average {

struct formula {
    BENCH_FORMULA std::uint8_t operator()(std::uint8_t x, std::uint8_t y) const {
        return static_cast<std::uint8_t>((x + y) / 2);
    }
};

#if BENCH_SINTER
const auto statement = [](auto& z, const auto& x, const auto& y) { z = (x + y) / 2; };
#elif BENCH_OPENCL
const peer::by_hand statement("AS(uchar, (AS(int, x) + AS(int, y)) >> 1)");
#elif BENCH_COMPUTE
const auto statement = [](auto& z, const auto& x, const auto& y) {
    peer::transform(z, x, y, (_1 + _2) / 2);
};
#elif BENCH_EIGEN
const auto statement = [](auto& z, const auto& x, const auto& y) {
    z = ((x.template cast<int>() + y.template cast<int>()) / 2).template cast<std::uint8_t>();
};
#elif BENCH_VIENNACL
const absent statement;  // It does not promote, so the sum would overflow.
#else
const peer::apply<formula> statement;
#endif

const workload rows{
    elementwise<std::uint8_t>("average", "z = (x + y) / 2, uint8", large, formula{}, statement),
};

}  // namespace bench::average
