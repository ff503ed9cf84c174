#pragma once

// Elements that are not plain numbers. A struct's bytes all count: memory moves 32 at the least.

#include "harness/elementwise.hpp"

#if BENCH_SINTER
namespace bench::records {

struct tagged {
    char tag;
    double mass;
};
SINTER_STRUCT(tagged, tag, mass);

struct particle {
    float x, y, z, vx, vy, vz, mass;
    int id;
};
SINTER_STRUCT(particle, x, y, z, vx, vy, vz, mass, id);

template <class T>
sn::vector<T> random_vector(std::size_t n, std::size_t which) {
    return peer::upload(random_data<T>(n, which));
}

template <class T>
figures multiply_add(std::size_t n) {
    const auto host = [&](std::size_t k) { return random_data<T>(n, k); };
    const auto complex = [&](std::size_t k) {
        return sn::eval(sn::make_complex(random_vector<T>(n, k), random_vector<T>(n, k + 1)));
    };
    const auto a = complex(0), b = complex(2), c = complex(4);
    sn::vector<std::complex<T>> z(n);
    const auto expected = [data = std::array{host(0), host(1), host(2), host(3), host(4), host(5)}](
                              std::size_t i) {
        const auto at = [&](std::size_t k) { return std::complex<T>(data[k][i], data[k + 1][i]); };
        return at(0) * at(2) + at(4);
    };
    return measure([&] { z = a * b + c; },
                   [&] {
                       check_vector<T>(sn::eval(sn::real(z)), n,
                                       [&](std::size_t i) { return expected(i).real(); });
                       check_vector<T>(sn::eval(sn::imag(z)), n,
                                       [&](std::size_t i) { return expected(i).imag(); });
                   });
}

template <class Short>
figures short_axpy(std::size_t n) {
    const sn::vector<Short> x = random_vector<float>(n, 0), y = random_vector<float>(n, 1);
    sn::vector<Short> z(n);
    const auto host_x = random_data<float>(n, 0), host_y = random_data<float>(n, 1);
    return measure([&] { z = x + 2 * y; },
                   [&] {
                       check_vector<float>(sn::vector<float>(z), n, [&](std::size_t i) {
                           return Short(Short(host_x[i]) + 2 * Short(host_y[i]));
                       });
                   });
}

/// Each call adds half of one member to another.
template <class Struct, class T, class Source>
figures update(std::size_t n, T Struct::*target, Source Struct::*source) {
    sn::vector<Struct> all(n);
    sn::field(all, target) = random_vector<T>(n, 0);
    sn::field(all, source) = sn::index() % 100;
    return measure([&] { sn::field(all, target) += 0.5F * sn::field(all, source); },
                   [&] {
                       const auto before = random_data<T>(n, 0);
                       check_vector<T>(sn::eval(sn::field(all, target)), n, [&](std::size_t i) {
                           return before[i] + T(0.5) * static_cast<T>(i % 100);
                       });
                   });
}

constexpr sizes fewer{.gpu = large.gpu / 4, .cpu = large.cpu / 4};

const workload rows{
    {"records/complex", "z = a*b + c, complex float", fewer, 32, multiply_add<float>},
    {"records/complex-double", "z = a*b + c, complex double", fewer, 64, multiply_add<double>},
    {"records/half", "z = x + 2*y, half", large, 6, short_axpy<sn::half>},
    {"records/bfloat16", "z = x + 2*y, bfloat16", large, 6, short_axpy<sn::bfloat16>},
    {"records/field", "one float of a 32-byte struct updated", fewer, 64,
     [](std::size_t n) { return update(n, &particle::x, &particle::vx); }},
    {"records/field-padded", "the double of {char, double} updated", fewer, 32,
     [](std::size_t n) { return update(n, &tagged::mass, &tagged::tag); }},
};

}  // namespace bench::records
#endif
