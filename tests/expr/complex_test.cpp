#include <algorithm>
#include <complex>
#include <limits>
#include <sstream>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

SINTER_TEST_SUITE(Complex);

using cf = std::complex<float>;
using cd = std::complex<double>;
using exact = std::complex<long double>;
using list = std::vector<cd>;
using sn::_;
using sn::axis;
using sn::range;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Every pair of parts that are zero, tiny, near a branch point, near an overflow, or infinite.
template <class T>
std::vector<std::complex<T>> hard_values() {
    using limits = std::numeric_limits<T>;
    const T overflows_exp = std::log(limits::max()) + T(0.75);
    std::vector<T> parts;
    for (const T size : {T(0), limits::min() * 64, T(1e-20), T(1e-5), T(0.3), T(0.8), T(1 - 5e-11),
                         T(1), 1 + limits::epsilon(), T(2), T(7.5), T(25), overflows_exp, T(3e9),
                         T(1e15), limits::max() / 8, limits::max(), limits::infinity()})
        parts.insert(parts.end(), {size, -size});
    std::vector<std::complex<T>> values;
    for (const T re : parts)
        for (const T im : parts) values.emplace_back(re, im);
    return values;
}

/// Within a few roundings of the magnitude. A part that <complex> gives as NaN may be anything.
template <class T>
bool is_close(std::complex<T> got, exact wanted, long double roundings = 8) {
    using limits = std::numeric_limits<T>;
    const auto matches = [&](T part, long double own, long double other) {
        if (std::isnan(own)) return true;
        if (std::isinf(static_cast<T>(own))) return std::fabs(part) >= limits::max() * T(0.999);
        const long double size = std::hypot(own, std::isfinite(other) ? other : 0);
        return std::fabs(part - own) <= roundings * limits::epsilon() * size + limits::min() ||
               (std::isinf(part) && std::fabs(own) >= limits::max() * T(0.999));
    };
    return matches(got.real(), wanted.real(), wanted.imag()) &&
           matches(got.imag(), wanted.imag(), wanted.real());
}

enum class angle { none, real, imaginary };

/// An infinite angle has no sine, so it is left out.
template <class T>
void expect_function(const char* name, const sn::vector<std::complex<T>>& results,
                     exact (*reference)(const exact&), angle periodic_in = angle::none) {
    const auto inputs = hard_values<T>();
    const auto got = results.to_host();
    int wrong = 0;
    for (std::size_t i = 0; i != inputs.size() && wrong != 3; ++i) {
        const exact z = inputs[i];
        if (periodic_in != angle::none &&
            std::isinf(periodic_in == angle::real ? z.real() : z.imag()))
            continue;
        const exact wanted = reference(z);
        const auto has_sign = [](T part, long double own) {
            return std::isnan(own) || std::signbit(part) == std::signbit(own) ||
                   (own != 0 && std::fabs(own) < 1e-3L);
        };
        if (is_close(got[i], wanted) && has_sign(got[i].real(), wanted.real()) &&
            has_sign(got[i].imag(), wanted.imag()))
            continue;
        ++wrong;
        ADD_FAILURE() << name << z << " is " << got[i] << ", not " << wanted;
    }
}

template <class T>
void expect_all_functions() {
    const sn::context ctx = shared_context(layout::one_device);
    const sn::vector<std::complex<T>> z(ctx, hard_values<T>());
    std::vector<sn::vector<std::complex<T>>> r(9, sn::zeros_like(z));
    sn::tie(r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8]) =
        sn::pack(exp(z), log(z), log10(z), sqrt(z), proj(z), sn::make_complex(abs(z), arg(z)),
                 sinh(z), cosh(z), tanh(z));
    expect_function("exp", r[0], std::exp, angle::imaginary);
    expect_function("log", r[1], std::log);
    expect_function("log10", r[2], std::log10);
    expect_function("sqrt", r[3], std::sqrt);
    expect_function("proj", r[4], std::proj);
    expect_function("abs, arg", r[5], [](const exact& v) { return exact(abs(v), arg(v)); });
    expect_function("sinh", r[6], std::sinh, angle::imaginary);
    expect_function("cosh", r[7], std::cosh, angle::imaginary);
    expect_function("tanh", r[8], std::tanh, angle::imaginary);

    sn::tie(r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8]) =
        sn::pack(sin(z), cos(z), tan(z), asin(z), acos(z), atan(z), asinh(z), acosh(z), atanh(z));
    expect_function("sin", r[0], std::sin, angle::real);
    expect_function("cos", r[1], std::cos, angle::real);
    expect_function("tan", r[2], std::tan, angle::real);
    expect_function("asin", r[3], std::asin);
    expect_function("acos", r[4], std::acos);
    expect_function("atan", r[5], std::atan);
    expect_function("asinh", r[6], std::asinh);
    expect_function("acosh", r[7], std::acosh);
    expect_function("atanh", r[8], std::atanh);
}

TEST(ComplexFunctions, SlowFloatAgreesWithTheStandardLibrary) { expect_all_functions<float>(); }
TEST(ComplexFunctions, SlowDoubleAgreesWithTheStandardLibrary) { expect_all_functions<double>(); }

template <class T>
void expect_quotients() {
    std::vector<std::complex<T>> values = hard_values<T>();
    std::erase_if(values, [](exact z) { return std::isinf(abs(z)) || z == exact(); });
    std::vector<std::complex<T>> divisors = values;
    std::ranges::shuffle(divisors, random_engine(1));
    const sn::vector<std::complex<T>> a(values), b(divisors);
    sn::vector<std::complex<T>> quotients, ones;
    sn::tie(quotients, ones) = sn::pack(a / b, a / a);
    const auto got = quotients.to_host();
    for (std::size_t i = 0; i != got.size(); ++i) {
        const exact wanted = exact(values[i]) / exact(divisors[i]);
        if (abs(wanted) > std::numeric_limits<T>::max()) continue;
        ASSERT_TRUE(is_close(got[i], wanted)) << values[i] << '/' << divisors[i] << '=' << got[i];
    }
    for (const std::complex<T> one : ones.to_host()) ASSERT_TRUE(is_close(one, 1)) << one;
}

TEST_P(Complex, DivisionOverflowsOnlyIfItsResultDoes) {
    expect_quotients<float>();
    expect_quotients<double>();
}

TEST_P(Complex, Arithmetic) {
    const sn::vector<cd> a = {{1, 2}, {1, -1}, {1, 1}}, b = {{3, 4}, {0, 0}, {infinity, 1}};
    sn::vector<cd> product, back, quotient, mixed;
    sn::tie(product, back, quotient, mixed) =
        sn::pack(a * b, a * b / b, a / b, 2 - conj(a) * sn::index() + cf(0, 1) / 2.0F);
    EXPECT_EQ(product[0], cd(-5, 10));
    EXPECT_EQ(back[0], cd(1, 2));
    EXPECT_EQ(quotient[1], cd(infinity, -infinity));
    EXPECT_EQ(quotient[2], cd());
    EXPECT_EQ(mixed.to_host(), (list{{2, 0.5}, {1, -0.5}, {0, 2.5}}));

    const sn::vector<cf> narrow;
    static_assert(std::is_same_v<decltype(narrow * cd() + 1.0)::value_type, cf>);
    static_assert(std::is_same_v<decltype(narrow * real(a))::value_type, cd>);
    static_assert(std::is_same_v<decltype(abs(narrow))::value_type, float>);
}

TEST_P(Complex, PowersAndPolarForm) {
    const list bases{{0, 0}, {0, 0}, {1, 2}, {-4, 0}, {-4, -0.0}, {0.5, -3}};
    const list exponents{{0, 0}, {2.5, 0}, {2, 0}, {0.5, 0}, {0.5, 0}, {-1, 2}};
    const sn::vector<cd> z(bases), w(exponents);
    sn::vector<cd> powers, again;
    sn::tie(powers, again) = sn::pack(pow(z, w), sn::polar(abs(z), arg(z)));
    const list wanted{1, 0, {-3, 4}, {0, 2}, {0, -2}, std::pow(bases[5], exponents[5])};
    for (std::size_t i = 0; i != bases.size(); ++i) {
        EXPECT_TRUE(is_close<double>(powers[i], wanted[i], 20)) << i;
        EXPECT_TRUE(is_close<double>(again[i], bases[i])) << i;
    }
}

TEST_P(Complex, ElementsScalarsAndPrinting) {
    sn::vector<cd> z(std::vector<float>{1, 2, 3});
    z[0] = cd(5, 6);
    z[1] += z[0];
    imag(z)[2] = -1;
    swap(z[0], z[2]);
    std::ostringstream out;
    const sn::scalar<cd> total = sn::sum(z);
    out << z << ' ' << total << ' ' << sn::imag(total * cd(0, 1));
    EXPECT_EQ(out.str(), "[(3,-1) (7,6) (5,6)] (15,11) 15");
    EXPECT_TRUE(total == cd(15, 11));
}

TEST_P(Complex, ViewsMoveWholeElementsOrOnePart) {
    list host = tabulate<cd>(70, [](int i) { return cd(i, -2 * i); });
    sn::vector<cd> z(host);
    const sn::vector<cd> one = {{9, 9}};

    sn::tie(real(z), imag(z)) = sn::pack(imag(z), sn::reverse(real(z)));
    host = tabulate<cd>(70, [](int i) { return cd(-2 * i, 69 - i); });
    swap(z(range(0, 30)), z(range(35, 65)));
    std::swap_ranges(host.begin(), host.begin() + 30, host.begin() + 35);
    z(range(4, 5)) = one;
    host[4] = {9, 9};
    sn::scatter_add(z, sn::vector<int>{69, 0, 69}, cd(1, 2));
    host[0] += cd(1, 2);
    host[69] += cd(2, 4);
    EXPECT_EQ(z.to_host(), host);

    const sn::vector<cd> mixed = sn::convolve(z, {1.0, 0.0, 1.0}, sn::edge::constant(cd(0, 1))) +
                                 sn::concat(z(range(1, _)), one) + z[sn::arange(70) / 2];
    EXPECT_EQ(mixed.to_host(), tabulate<cd>(70, [&](int at) {
                  const auto i = static_cast<std::size_t>(at);
                  return (i == 0 ? cd(0, 1) : host[i - 1]) +
                         (i == 69 ? cd(9, 10) : 2.0 * host[i + 1]) + host[i / 2];
              }));
}

TEST_P(Complex, WholeReductions) {
    const sn::vector<cd> z = {{1, 2}, {0, 0}, {3, -4}, {0, 2}};
    sn::scalar<cd> mean, dot, prod;
    sn::scalar<double> norm, variance;
    sn::scalar<std::int64_t> count;
    sn::fuse([&] {
        mean = sn::mean(z);
        dot = sn::dot(z, z + 1);
        prod = sn::prod(z + 1);
        norm = sn::norm(z);
        variance = sn::variance(z);
        count = sn::count(z);
    });
    EXPECT_EQ(mean.get(), cd(1, 0));
    EXPECT_EQ(dot.get(), cd(38, 0));
    EXPECT_EQ(prod.get(), cd(16, 32));
    EXPECT_DOUBLE_EQ(norm, std::sqrt(34.0));
    EXPECT_DOUBLE_EQ(variance, 7.5);
    EXPECT_EQ(count.get(), 3);

    const sn::vector<cd> none(0);
    EXPECT_EQ(sn::sum(none).get(), cd());
    EXPECT_EQ(sn::prod(none).get(), cd(1));
    EXPECT_TRUE(std::isnan(sn::variance(none).get()));
}

TEST_P(Complex, SlowReductionsAlongAxesOfEveryShape) {
    using shape = std::array<std::size_t, 2>;
    for (const auto& [rows, columns] :
         {shape{5, 3}, shape{3, 20000}, shape{20000, 3}, shape{70, 300}, shape{4, 0}}) {
        const list host = tabulate<cd>(rows * columns, [](int i) { return cd(i % 7, i % 5); });
        sn::matrix<cd> a(rows, columns);
        a.from_host(host);
        list across(rows), down(columns);
        for (std::size_t i = 0; i != host.size(); ++i) {
            across[i / columns] += host[i];
            down[i % columns] += host[i];
        }
        EXPECT_EQ(sn::sum(a, axis{1}).to_host(), across) << rows;
        EXPECT_EQ(sn::sum(a, axis{0}).to_host(), down) << rows;
        EXPECT_EQ((a - sn::sum(a, axis{1}, sn::keepdims)).to_host(),
                  tabulate<cd>(host.size(),
                               [&, width = columns](int at) {
                                   const auto i = static_cast<std::size_t>(at);
                                   return host[i] - across[i / width];
                               }))
            << rows;
    }
}

}  // namespace
}  // namespace sinter_test
