// Each stepper must give what it gives on a std::vector<double> of the same values.

#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/integrate/integrate_const.hpp>
#include <boost/numeric/odeint/stepper/adams_bashforth_moulton.hpp>
#include <boost/numeric/odeint/stepper/bulirsch_stoer.hpp>
#include <boost/numeric/odeint/stepper/euler.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include <sinter/interop/odeint.hpp>

#include "support/fixture.hpp"

namespace sinter_test {
namespace {

SINTER_TEST_SUITE(Odeint);

namespace odeint = boost::numeric::odeint;

using host_state = std::vector<double>;
using vector = sn::vector<double>;
using pair = std::array<vector, 2>;
using list = std::vector<vector>;

constexpr std::size_t n = 200;

/// Component c changes at the rate `next - c*c`, where the next after the last is the first.
struct ring {
    std::size_t components;

    void operator()(const host_state& x, host_state& rate, double /*time*/) const {
        for (std::size_t i = 0; i != x.size(); ++i)
            rate[i] = x[(i + x.size() / components) % x.size()] - x[i] * x[i];
    }
    void operator()(const vector& x, vector& rate, double /*time*/) const { rate = x - x * x; }
    template <class State>
    void operator()(const State& x, State& rate, double /*time*/) const {
        for (std::size_t c = 0; c != components; ++c)
            rate[c] = x[(c + 1) % components] - x[c] * x[c];
    }
};

host_state start_of(std::size_t components) {
    return tabulate<double>(components * n, [](int i) { return 1.5 + std::sin(i); });
}

template <class State>
State uploaded(const sn::context& ctx, const host_state& host) {
    State state;
    if constexpr (std::is_same_v<State, list>) state.resize(host.size() / n);
    std::size_t first = 0;
    for (vector& component : detail::components_of(state))
        component = vector(ctx, std::span(host).subspan(std::exchange(first, first + n), n));
    return state;
}

template <class State>
testing::AssertionResult is_near(const State& state, const host_state& expected) {
    std::size_t i = 0;
    for (const vector& component : detail::components_of(state))
        for (const double value : component.to_host())
            if (!(std::abs(value - expected.at(i++)) < 1e-11))
                return testing::AssertionFailure()
                       << "element " << i - 1 << " is " << value << ", not " << expected[i - 1];
    return testing::AssertionResult(i == expected.size()) << i << " elements";
}

/// `integrate(system, state)` returns its number of steps. The context is not the default one.
template <class State, class Integrate>
void expect_as_on_the_host(layout parts, std::size_t components, const Integrate& integrate) {
    host_state expected = start_of(components);
    const std::size_t steps = integrate(ring{components}, expected);
    const sn::context ctx = fresh_context(parts);
    for (const bool is_fused : {false, true}) {
        SCOPED_TRACE(is_fused ? "fused" : "plain");
        auto state = uploaded<State>(ctx, start_of(components));
        const auto run = [&] { return integrate(ring{components}, state); };
        EXPECT_EQ(is_fused ? sn::fuse(run) : run(), steps);
        EXPECT_TRUE(is_near(state, expected));
        EXPECT_EQ(detail::components_of(state).front().context(), ctx);
    }
}

const auto fixed_steps = []<class State>(const ring& system, State& x) {
    return odeint::integrate_const(odeint::runge_kutta4<State>(), system, x, 0.0, 0.25, 0.125);
};

const auto adaptive_steps = []<class State>(const ring& system, State& x) {
    const auto stepper = make_controlled(1e-7, 1e-7, odeint::runge_kutta_cash_karp54<State>());
    return odeint::integrate_adaptive(stepper, system, x, 0.0, 1.0, 0.5);
};

TEST_P(Odeint, FixedStepsOfEveryKindOfState) {
    expect_as_on_the_host<vector>(GetParam(), 1, fixed_steps);
    expect_as_on_the_host<pair>(GetParam(), 2, fixed_steps);
    expect_as_on_the_host<list>(GetParam(), 2, fixed_steps);
}

TEST_P(Odeint, AdaptiveStepsOfEveryKindOfStateSlow) {
    expect_as_on_the_host<vector>(GetParam(), 1, adaptive_steps);
    expect_as_on_the_host<pair>(GetParam(), 2, adaptive_steps);
    expect_as_on_the_host<list>(GetParam(), 2, adaptive_steps);
}

TEST_P(Odeint, DenseOutputSlow) {
    const auto interpolate = []<class State>(const ring& system, State& x) {
        auto stepper = make_dense_output(1e-7, 1e-7, odeint::runge_kutta_dopri5<State>());
        stepper.initialize(x, 0.0, 0.5);
        std::size_t steps = 0;
        for (; stepper.current_time() < 0.7; ++steps) stepper.do_step(system);
        stepper.calc_state(0.7, x);
        return steps;
    };
    expect_as_on_the_host<list>(GetParam(), 1, interpolate);
    expect_as_on_the_host<vector>(GetParam(), 1, interpolate);
}

TEST_P(Odeint, MultistepAndExtrapolationSteppersSlow) {
    expect_as_on_the_host<vector>(GetParam(), 1, []<class State>(const ring& system, State& x) {
        return odeint::integrate_const(odeint::adams_bashforth_moulton<2, State>(), system, x, 0.0,
                                       0.5, 0.125);
    });
    expect_as_on_the_host<vector>(GetParam(), 1, []<class State>(const ring& system, State& x) {
        return odeint::integrate_adaptive(odeint::bulirsch_stoer<State>(1e-3, 1e-3), system, x, 0.0,
                                          0.125, 0.125);
    });
}

TEST_P(Odeint, Fehlberg78OnTenComponentsPassesTheArgumentLimitSlow) {
    const auto step = []<class State>(State& x) {
        odeint::runge_kutta_fehlberg78<State>().do_step(ring{10}, x, 0.0, 0.125);
    };
    host_state expected = start_of(10);
    auto state = uploaded<list>(ctx, expected);
    step(expected);
    sn::fuse([&] { step(state); });
    EXPECT_TRUE(is_near(state, expected));
}

TEST_P(Odeint, AFusedStepOfALocalStepperIsOneLaunchAndAllocatesNothing) {
    const sn::context own = fresh_context(GetParam());
    auto state = uploaded<pair>(own, start_of(2));
    const sn::statistics before = own.stats();
    sn::fuse([&] { fixed_steps(ring{2}, state); });
    EXPECT_EQ(own.stats().launches - before.launches, own.size());
    EXPECT_EQ(own.stats().allocations, before.allocations);
}

TEST_P(Odeint, OutsideFuseAnAlgebraCallIsOneKernel) {
    auto state = uploaded<pair>(ctx, host_state(2 * n, 1));
    const auto rate = uploaded<pair>(ctx, host_state(2 * n, 4));
    const std::uint64_t launches = ctx.stats().launches;
    odeint::euler<pair>().do_step(ring{2}, state, rate, 0.0, 0.5);
    EXPECT_EQ(ctx.stats().launches - launches, ctx.size());
    EXPECT_TRUE(is_near(state, host_state(2 * n, 3)));
}

TEST_P(Odeint, TheErrorNormIsOneHostReadAndKeepsNan) {
    host_state host = start_of(10);
    host[7 * n + 3] = -9;
    const auto state = uploaded<list>(ctx, host);
    const std::uint64_t bytes = ctx.stats().bytes_to_host;
    EXPECT_EQ(sn::odeint_algebra::norm_inf(state), 9);
    EXPECT_EQ(ctx.stats().bytes_to_host - bytes, sizeof(double));
    host[5] = std::nan("");
    EXPECT_TRUE(std::isnan(sn::odeint_algebra::norm_inf(uploaded<list>(ctx, host))));
}

TEST_P(Odeint, TheErrorNormOfUnlikeAndEmptyComponentsIsOneHostRead) {
    const list state{vector{1, -2}, vector(), vector{3, -5, 4}};
    const std::uint64_t bytes = ctx.stats().bytes_to_host;
    EXPECT_EQ(sn::odeint_algebra::norm_inf(state), 5);
    EXPECT_EQ(ctx.stats().bytes_to_host - bytes, sizeof(double));
    EXPECT_EQ(sn::odeint_algebra::norm_inf(list()), 0);
}

TEST_P(Odeint, AStepperFollowsAStateToAnotherSizeOrContext) {
    odeint::euler<vector> stepper;
    const sn::context other = fresh_context(layout::one_device);
    for (vector x : {vector(ctx, 5, 2.0), vector(other, 5, 2.0), vector(ctx, 9, 2.0)}) {
        stepper.adjust_size(x);
        stepper.do_step(ring{1}, x, 0.0, 0.25);
        EXPECT_TRUE(holds(x, std::vector(x.size(), 1.5)));
    }
}

TEST_P(Odeint, AMatrixOfFloatsIsAState) {
    sn::matrix<float> x(3, 2);
    x.from_host(std::vector<float>{2, 4, 6, 8, 10, 12});
    const auto decay = [](const auto& at, auto& rate, double /*time*/) { rate = -at; };
    sn::fuse([&] { odeint::euler<sn::matrix<float>>().do_step(decay, x, 0.0, 0.5); });
    EXPECT_TRUE(holds(x, {1, 2, 3, 4, 5, 6}));
}

TEST_P(Odeint, StatesOfUnlikeLengthThrow) {
    list state(2);
    const list rate(3);
    EXPECT_TRUE(throws<sn::shape_error>(
        [&] { odeint::euler<list>().do_step(ring{2}, state, rate, 0.0, 0.5); }, {"2 and 3"}));
}

TEST_P(Odeint, ControlsTheStepOfAComplexStateSlow) {
    using state = sn::vector<std::complex<double>>;
    state z(ctx, n, 1);
    const auto turn = [](const state& x, state& rate, double) {
        rate = std::complex(0.0, 1.0) * x;
    };
    odeint::integrate_adaptive(
        odeint::make_controlled<odeint::runge_kutta_dopri5<state>>(1e-9, 1e-9), turn, z, 0.0, 1.0,
        0.1);
    EXPECT_LT(sn::max(sn::abs(z - std::polar(1.0, 1.0))), 1e-7);
}

}  // namespace
}  // namespace sinter_test
