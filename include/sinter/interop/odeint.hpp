#pragma once

// Makes an array, and a std::array or std::vector of arrays, a state for Boost.odeint's explicit
// steppers. Include it before a stepper's type is first named.

#include <array>
#include <boost/numeric/odeint/algebra/algebra_dispatcher.hpp>
#include <boost/numeric/odeint/algebra/default_operations.hpp>
#include <boost/numeric/odeint/algebra/operations_dispatcher.hpp>
#include <boost/numeric/odeint/util/copy.hpp>
#include <boost/numeric/odeint/util/is_resizeable.hpp>
#include <boost/numeric/odeint/util/resize.hpp>
#include <boost/numeric/odeint/util/same_size.hpp>
#include <boost/numeric/odeint/util/unit_helper.hpp>
#include <boost/preprocessor/cat.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_binary_params.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <sinter/algorithm/reduce.hpp>
#include <sinter/base/error.hpp>
#include <sinter/exec/fuse.hpp>
#include <sinter/expr/array.hpp>

namespace sinter {

namespace detail {

template <class State>
inline constexpr bool is_odeint_state = false;
template <class T, std::size_t N>
inline constexpr bool is_odeint_state<array<T, N>> = true;
template <class T, std::size_t N, std::size_t Count>
inline constexpr bool is_odeint_state<std::array<array<T, N>, Count>> = true;
template <class T, std::size_t N, class Allocator>
inline constexpr bool is_odeint_state<std::vector<array<T, N>, Allocator>> = true;

template <class State>
concept odeint_state = is_odeint_state<State>;

/// A lone array is a state of one component.
template <class State>
auto components_of(State& state) {
    if constexpr (device_operand<State>)
        return std::span(&state, 1);
    else
        return std::span(state.data(), state.size());
}

template <class Operation, class First, class... Rest>
void for_each_component(Operation& operation, std::span<First> first, std::span<Rest>... rest) {
    for (const std::size_t count : {first.size(), rest.size()...})
        if (count != first.size())
            throw shape_error("one step cannot combine states of " + std::to_string(first.size()) +
                              " and " + std::to_string(count) + " components");
    fuse([&] {
        for (std::size_t i = 0; i < first.size(); ++i) operation(first[i], rest[i]...);
    });
}

template <class Array>
bool has_layout_of(const Array& scratch, const Array& model) {
    if (!scratch.storage() || !model.storage()) return !scratch.storage() && !model.storage();
    return scratch.shape() == model.shape() && scratch.context() == model.context();
}

/// By a swap, because assigning an array of the same shape would keep the old context.
template <class Array>
void take_layout_of(Array& scratch, const Array& model) {
    if (has_layout_of(scratch, model)) return;
    using element = typename Array::value_type;
    Array(make_storage(model.context(), runtime_type<element>(), model.extents())).swap(scratch);
}

/// `target = w0*term0 + w1*term1 + ...`. Each weight is captured once, so that it is one kernel
/// argument however many components there are, and more steps fit in a kernel.
template <class T, std::size_t Count>
class weighted_sum {
public:
    using result_type = void;

    template <host_scalar... Weights>
    explicit weighted_sum(Weights... weights) : weights_{cast<T>(static_cast<T>(weights))...} {}

    template <class Target, class... Terms>
    void operator()(Target& target, const Terms&... terms) const {
        [&]<std::size_t... K>(std::index_sequence<K...>) {
            target = (... + (weights_[K] * terms));
        }(std::make_index_sequence<Count>());
    }

private:
    std::array<decltype(cast<T>(T{})), Count> weights_;
};

template <class State>
using odeint_element =
    typename decltype(components_of(std::declval<State&>()))::value_type::value_type;

}  // namespace detail

/// The operations that odeint picks for Sinter's states, whose elements are `T`.
template <class T>
struct odeint_operations : boost::numeric::odeint::default_operations {
#define SINTER_SCALE_SUM(z, count, unused) \
    template <class...>                    \
    using BOOST_PP_CAT(scale_sum, count) = detail::weighted_sum<detail::scalar_type<T>, count>;

    BOOST_PP_REPEAT_FROM_TO(1, 15, SINTER_SCALE_SUM, ~)

#undef SINTER_SCALE_SUM
};

/// The algebra that odeint picks for Sinter's states. Each call is one `fuse` over all components.
struct odeint_algebra {
#define SINTER_COMPONENTS(z, k, unused) detail::components_of(s##k)
#define SINTER_FOR_EACH(z, count, unused)                                                         \
    template <BOOST_PP_ENUM_PARAMS(count, class S), class Operation>                              \
    static void for_each##count(BOOST_PP_ENUM_BINARY_PARAMS(count, S, &s), Operation operation) { \
        detail::for_each_component(operation, BOOST_PP_ENUM(count, SINTER_COMPONENTS, ~));        \
    }

    BOOST_PP_REPEAT_FROM_TO(1, 16, SINTER_FOR_EACH, ~)

#undef SINTER_FOR_EACH
#undef SINTER_COMPONENTS

    /// The greatest magnitude in any component, in one host read. NaN if there is one.
    template <detail::odeint_state State>
    static auto norm_inf(const State& state) {
        const auto components = detail::components_of(state);
        scalar<detail::scalar_type<detail::odeint_element<State>>> greatest;
        fuse([&] {
            // A run of like components shares one reduction, whose result joins the next run.
            for (auto next = components.begin(); next != components.end();) {
                const auto& first = *next++;
                if (first.empty()) continue;
                auto magnitudes = eval(max(greatest, abs(first)));
                for (; next != components.end() && detail::has_layout_of(*next, first); ++next)
                    magnitudes = max(magnitudes, abs(*next));
                greatest = max(magnitudes);
            }
        });
        return greatest.get();
    }
};

}  // namespace sinter

namespace boost::numeric::odeint {

template <class T, std::size_t N>
struct algebra_dispatcher<sinter::array<T, N>> {
    using algebra_type = sinter::odeint_algebra;
};

template <class T, std::size_t N, std::size_t Count>
struct algebra_dispatcher<std::array<sinter::array<T, N>, Count>> {
    using algebra_type = sinter::odeint_algebra;
};

template <class T, std::size_t N, class Allocator>
struct algebra_dispatcher<std::vector<sinter::array<T, N>, Allocator>> {
    using algebra_type = sinter::odeint_algebra;
};

template <sinter::detail::odeint_state State>
struct operations_dispatcher<State> {
    using operations_type = sinter::odeint_operations<sinter::detail::odeint_element<State>>;
};

template <class T, std::size_t N>
struct is_resizeable<sinter::array<T, N>> : is_resizeable<std::vector<T>> {};

template <class T, std::size_t N, std::size_t Count>
struct is_resizeable<std::array<sinter::array<T, N>, Count>> : is_resizeable<std::vector<T>> {};

/// A stepper's own states follow the user's in context as well as in shape.
template <sinter::detail::odeint_state State>
struct same_size_impl<State, State> {
    static bool same_size(const State& scratch, const State& model) {
        const auto ours = sinter::detail::components_of(scratch);
        const auto theirs = sinter::detail::components_of(model);
        if (ours.size() != theirs.size()) return false;
        for (std::size_t i = 0; i < ours.size(); ++i)
            if (!sinter::detail::has_layout_of(ours[i], theirs[i])) return false;
        return true;
    }
};

template <sinter::detail::odeint_state State>
struct resize_impl<State, State> {
    static void resize(State& scratch, const State& model) {
        const auto theirs = sinter::detail::components_of(model);
        if constexpr (requires { scratch.emplace_back(); }) scratch.resize(theirs.size());
        const auto ours = sinter::detail::components_of(scratch);
        for (std::size_t i = 0; i < ours.size(); ++i)
            sinter::detail::take_layout_of(ours[i], theirs[i]);
    }
};

template <sinter::detail::odeint_state State>
struct copy_impl<State, State> {
    static void copy(const State& from, State& to) {
        sinter::fuse([&] { to = from; });
    }
};

namespace detail {

/// The general form returns a copy.
template <class T, std::size_t N>
struct get_unit_value_impl<sinter::array<T, N>> {
    using result_type = const sinter::array<T, N>&;
    static result_type value(result_type state) { return state; }
};

}  // namespace detail
}  // namespace boost::numeric::odeint
