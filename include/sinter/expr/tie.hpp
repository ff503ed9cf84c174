#pragma once

#include <array>
#include <tuple>

#include <sinter/expr/operators.hpp>

namespace sinter {

/// Several expressions, for one assignment to `tie`.
template <class... Expressions>
struct packed {
    std::tuple<Expressions...> values;
};

template <operand... T>
packed<detail::captured<T>...> pack(T&&... values) {
    return {{detail::capture(std::forward<T>(values))...}};
}

namespace detail {

/// One target and its value, as terms. A target that has no shape yet gets one only in `commit`,
/// so a statement that throws leaves it as it was.
template <class Target, class Value>
class bound_output {
public:
    bound_output(Target& target, const Value& value)
        : target_(target),
          value_terms_(value),
          place_(target.place_for(value_terms_.root())),
          place_terms_(place_) {
        require_conversion<typename Value::value_type, typename Target::value_type>();
        static_assert(Value::rank <= Target::rank,
                      "the right side has more dimensions than its target");
    }

    assignment terms() const { return {&place_terms_.root(), &value_terms_.root()}; }
    void commit() { target_.adopt(std::move(place_)); }

private:
    Target& target_;
    terms_of<Value> value_terms_;
    captured<Target> place_;
    terms_of<captured<Target>> place_terms_;
};

template <class... Outputs>
void assign_all(Outputs&&... outputs) {
    const std::array<assignment, sizeof...(Outputs)> all{outputs.terms()...};
    assign(all);
    (outputs.commit(), ...);
}

}  // namespace detail

/// The result of `tie`.
template <class... Targets>
class tied {
public:
    explicit tied(Targets&&... targets) : targets_(std::forward<Targets>(targets)...) {}

    /// One kernel, which reads every value before it writes any target.
    template <class... Values>
    tied& operator=(const packed<Values...>& given) {
        static_assert(sizeof...(Values) == sizeof...(Targets),
                      "pack needs one value for each target of tie");
        if constexpr (sizeof...(Values) == sizeof...(Targets))
            assign(given, std::index_sequence_for<Values...>{});
        return *this;
    }

    /// Write `tie(x, y) = pack(y, x)`.
    tied& operator=(const tied&) = delete;

    // For the library.
    const std::tuple<Targets...>& targets() const { return targets_; }

private:
    template <class Packed, std::size_t... K>
    void assign(const Packed& given, std::index_sequence<K...> /*unused*/) {
        detail::assign_all(
            detail::bound_output(std::get<K>(targets_), std::get<K>(given.values))...);
    }

    std::tuple<Targets...> targets_;
};

template <assignable First, assignable... Rest>
tied<First, Rest...> tie(First&& first, Rest&&... rest) {
    return tied<First, Rest...>(std::forward<First>(first), std::forward<Rest>(rest)...);
}

}  // namespace sinter
