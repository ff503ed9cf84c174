#include <sinter/linalg/fft.hpp>

#include <numbers>
#include <random>
#include <thread>

#include <sinter/interop/opencl.hpp>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

using complex = std::complex<double>;
using block = std::array<std::size_t, 3>;

SINTER_TEST_SUITE(Fft);

template <class T>
sn::array<T, 3> noise(const sn::context& ctx, const block& shape) {
    std::mt19937 engine(7);
    std::uniform_real_distribution<float> uniform(-1, 1);
    sn::array<T, 3> result(ctx, shape);
    result.from_host(tabulate<T>(result.size(), [&](int) {
        if constexpr (std::floating_point<T>)
            return T{uniform(engine)};
        else
            return T{uniform(engine), uniform(engine)};
    }));
    return result;
}

template <class T, std::size_t N>
std::vector<complex> on_host(const sn::array<T, N>& values) {
    const std::vector<T> host = values.to_host();
    return {host.begin(), host.end()};
}

template <class T, std::size_t N>
testing::AssertionResult is_near(const sn::array<T, N>& got, const std::vector<complex>& expected,
                                 double tolerance = 1e-5) {
    const std::vector<complex> host = on_host(got);
    if (host.size() != expected.size()) return testing::AssertionFailure() << "the size differs";
    for (std::size_t i = 0; i != host.size(); ++i)
        if (!(std::abs(host[i] - expected[i]) <= tolerance))
            return testing::AssertionFailure() << i << ": " << host[i] << ", not " << expected[i];
    return testing::AssertionSuccess();
}

/// Compares with the definition of the DFT: everywhere, or of a large array at 60 places.
template <class T, class U, std::size_t Count>
void expect_dft(const sn::array<T, 3>& input, const sn::array<U, 3>& output, sn::axis<Count> along,
                double tolerance) {
    const std::vector<complex> x = on_host(input);
    const std::vector<complex> f = on_host(output);
    const block n = input.shape();
    const block m = output.shape();
    block points{1, 1, 1};
    for (const int axis : along.list) points.at(std::size_t(axis)) = n.at(std::size_t(axis));
    const auto place = [](std::size_t i, const block& shape) {
        return block{i / shape[2] / shape[1], i / shape[2] % shape[1], i % shape[2]};
    };
    const std::size_t terms = points[0] * points[1] * points[2];
    const std::size_t samples = f.size() <= 400 ? f.size() : 60;
    for (std::size_t sample = 0; sample != samples; ++sample) {
        const std::size_t i = f.size() - 1 - sample * 1000003 % f.size();
        const block k = place(i, m);
        complex sum = 0;
        for (std::size_t term = 0; term != terms; ++term) {
            block j = place(term, points);
            double turns = 0;
            for (std::size_t a = 0; a != 3; ++a) {
                turns += double(j[a] * k[a] % n[a]) / double(n[a]);
                if (points[a] == 1) j[a] = k[a];
            }
            sum += x[(j[0] * n[1] + j[1]) * n[2] + j[2]] *
                   std::polar(1.0, -2 * std::numbers::pi * turns);
        }
        ASSERT_LE(std::abs(f[i] - sum), tolerance * std::sqrt(double(terms))) << "at " << i;
    }
}

template <class T>
constexpr double tolerance = sizeof(T) == 4 ? 2e-5 : 1e-12;

template <class T, std::size_t Count>
void check_complex(const sn::context& ctx, const block& shape, sn::axis<Count> along) {
    SCOPED_TRACE("complex " + testing::PrintToString(shape) + testing::PrintToString(along.list));
    const auto x = noise<std::complex<T>>(ctx, shape);
    const std::vector<complex> before = on_host(x);
    const auto f = sn::fft(x, along);
    EXPECT_TRUE(is_near(sn::ifft(f, along), before, tolerance<T>));
    EXPECT_TRUE(is_near(x, before, 0));
    ASSERT_EQ(f.shape(), shape);
    expect_dft(x, f, along, tolerance<T>);
}

template <class T, std::size_t Count>
void check_real(const sn::context& ctx, block shape, sn::axis<Count> along) {
    SCOPED_TRACE("real " + testing::PrintToString(shape) + testing::PrintToString(along.list));
    const auto x = noise<T>(ctx, shape);
    const std::vector<complex> before = on_host(x);
    const auto f = sn::rfft(x, along);
    std::size_t& length = shape.at(std::size_t(along.list.back()));
    EXPECT_TRUE(is_near(sn::irfft(f, length, along), before, tolerance<T>));
    EXPECT_TRUE(is_near(x, before, 0));
    length = length / 2 + 1;
    ASSERT_EQ(f.shape(), shape);
    expect_dft(x, f, along, tolerance<T>);
}

sn::context one_device() { return shared_context(layout::one_device); }

TEST_P(Fft, GoesThereAndBack) { check_complex<float>(ctx, {1, 1, 8}, sn::axis{2}); }

TEST_P(Fft, RefusesBadShapes) {
    const sn::matrix<std::complex<float>> none(0, 4);
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::fft(none, sn::axis{0}); }, {"one point"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::fft(none, sn::axis{2}); }));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::fft(none, sn::axis{1, -1}); }));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::irfft(none, 0); }, {"positive length"}));
    EXPECT_TRUE(throws<sn::shape_error>([&] { sn::rfft(sn::vector<float>()); }));
    EXPECT_EQ(sn::irfft(none).shape(), (std::array<std::size_t, 2>{0, 6}));
}

TEST_P(Fft, AxesAndBatchesSlow) {
    check_complex<float>(ctx, {5, 3, 4}, sn::axis{2});
    check_complex<float>(ctx, {5, 3, 4}, sn::axis{0, 1});
    check_real<float>(ctx, {5, 3, 4}, sn::axis{1, 2});
    check_real<float>(ctx, {5, 3, 4}, sn::axis{0});
}

TEST(FftLengths, ShortSlow) {
    for (const std::size_t n : {1U, 2U, 17U}) {
        check_complex<double>(one_device(), {1, 3, n}, sn::axis{2});
        check_real<double>(one_device(), {1, 3, n}, sn::axis{2});
    }
}

TEST(FftLengths, BeyondLocalMemorySlow) {
    check_real<double>(one_device(), {1, 2, 1 << 18}, sn::axis{2});
    check_complex<float>(one_device(), {1, 1, 140009}, sn::axis{2});
}

TEST(FftLengths, MoreBatchesThanAGpuGridHasRowsSlow) {
    check_complex<float>(one_device(), {70001, 4, 2}, sn::axis{1});
}

TEST_P(Fft, TakesExpressionsInsideFuseSlow) {
    sn::vector<int> k(4);
    EXPECT_TRUE(is_near(sn::fft(sn::vector<complex>(4)), {0, 0, 0, 0}));
    sn::vector<complex> f;
    sn::vector<complex> x(4);
    sn::fuse([&] {
        k = sn::index();
        f = sn::fft(k + 1);
        x = f + 4.0;
        f = sn::ifft(x);
        x = 0;
    });
    EXPECT_TRUE(is_near(f, {5, 2, 3, 4}));
}

TEST_P(Fft, PassesFaultsOnSlow) {
    const sn::vector<int> zeros(4);
    const auto f = sn::fft(1 / zeros);
    EXPECT_TRUE(throws<sn::range_error>([&] { f.to_host(); }));
}

TEST(FftReal, InverseCutsPadsAndIgnoresWhatCannotBeSlow) {
    const sn::vector<complex> f(one_device(), {{4, 9}, {0, -2}, {4, 9}});
    EXPECT_TRUE(is_near(sn::irfft(f), {2, 1, 2, -1}));
    EXPECT_TRUE(is_near(sn::irfft(f, 2), {2, 2}));
    EXPECT_TRUE(
        is_near(sn::irfft(sn::vector<complex>(one_device(), {complex{4, 9}}), 4), {1, 1, 1, 1}));
}

TEST(FftReal, KeepsRowsApartSlow) {
    const sn::matrix<float> x(one_device(), {{1, 1, 1, 1}, {NAN, 0, 0, 0}});
    EXPECT_EQ(sn::rfft(x).to_host()[0], 4.0F);
}

TEST(FftMemory, ReadsWrappedMemorySlow) {
    std::vector<complex> host{1, 1, 1, 1};
    const auto x = sn::wrap_host(one_device(), host);
    EXPECT_TRUE(is_near(sn::fft(x), {4, 0, 0, 0}));
}

TEST(FftPlans, ServeSeveralThreadsSlow) {
    const sn::context ctx = fresh_context(layout::one_device);
    const auto work = [&](double value) {
        const sn::vector<complex> x(ctx, {value, value, value, value});
        for (int i = 0; i != 20; ++i) EXPECT_TRUE(is_near(sn::fft(x), {4 * value, 0, 0, 0}));
    };
    const std::jthread other(work, 1);
    work(2);
}

TEST_P(Fft, FrequenciesAndShiftsSlow) {
    const sn::vector<double> f = sn::fftfreq(5, 0.1);
    EXPECT_TRUE(is_near(f, {0, 2, 4, -4, -2}));
    EXPECT_TRUE(is_near(sn::eval(sn::rfftfreq(4)), {0, 0.25, 0.5}));
    EXPECT_TRUE(is_near(sn::eval(sn::fftshift(f)), {-4, -2, 0, 2, 4}));
    EXPECT_TRUE(is_near(sn::eval(sn::ifftshift(f, sn::axis{0})), {4, -4, -2, 0, 2}));
}

}  // namespace
}  // namespace sinter_test
