#pragma once

#include <tuple>

#include <sinter/expr/expression.hpp>
#include <sinter/expr/scalar_node.hpp>

// How operands become terminals, and operations become nodes.

namespace sinter {

/// A host value of an element type, or an array's element.
template <class T>
concept host_scalar =
    std::is_arithmetic_v<std::remove_cvref_t<T>> || element<std::remove_cvref_t<T>> ||
    requires { typename std::remove_cvref_t<T>::is_sinter_element; };

/// An array, a view, or an expression that has a size.
template <class T>
concept shaped_operand = device_operand<T> && (std::remove_cvref_t<T>::rank != 0);

template <class T>
class scalar;

/// One number, on the host or on a device.
template <class T>
concept single_value =
    host_scalar<T> || requires { typename std::remove_cvref_t<T>::is_sinter_scalar; };

template <class T>
concept operand = device_operand<T> || host_scalar<T>;

/// What an operation takes: operands, of which one at least is not a plain number.
template <class... T>
concept operands = (operand<T> && ...) && (device_operand<T> || ...);

namespace detail {

template <class T>
struct value_type_of_operand : std::type_identity<typename T::value_type> {};
template <element T>
struct value_type_of_operand<T> : std::type_identity<T> {};
template <>
struct value_type_of_operand<long double> : std::type_identity<double> {};

template <operand T>
using value_type_of = typename value_type_of_operand<std::remove_cvref_t<T>>::type;

template <operand T>
inline constexpr element_type type_of = element_type_of<value_type_of<T>>;

/// An integer that may first have to be read: an element, or a scalar.
template <class T>
concept index_value =
    single_value<T> && std::integral<value_type_of<T>> && !std::same_as<value_type_of<T>, bool>;

/// A leaf that is one term, whose payload it holds.
template <term_kind Kind, class T, std::size_t Rank, class Payload>
struct simple_leaf {
    using value_type = T;
    static constexpr expression_traits traits{element_type_of<T>, Rank};
    Payload payload;

    const term* write_terms(term*& next) const {
        return write_term(
            next, {.kind = Kind, .type = runtime_type<T>(), .rank = Rank, .payload = &payload});
    }
};

/// A leaf that changes how other expressions are indexed.
template <term_kind Kind, class T, std::size_t Rank, class Payload, class... Inner>
struct typed_indexing_leaf {
    using value_type = T;
    static constexpr expression_traits traits{element_type_of<T>, Rank,
                                              (1 + ... + Inner::traits.terms)};
    std::tuple<Inner...> inner;
    // Const, or `roll(x, 1) = roll(y, 1)` would assign one temporary to another and write nothing.
    const Payload payload;

    const term* write_terms(term*& next) const {
        const auto operands = std::apply(
            [&](const Inner&... trees) {
                return std::array<const term*, 3>{detail::write_terms(trees, next)...};
            },
            inner);
        return write_term(next, {.kind = Kind,
                                 .type = runtime_type<T>(),
                                 .rank = Rank,
                                 .operands = operands,
                                 .payload = &payload});
    }
};

/// The same, with the type of its first operand.
template <term_kind Kind, std::size_t Rank, class Payload, class First, class... Rest>
using indexing_leaf =
    typed_indexing_leaf<Kind, typename First::value_type, Rank, Payload, First, Rest...>;

template <class T>
struct scalar_leaf {
    using value_type = T;
    static constexpr expression_traits traits{element_type_of<T>};

    scalar_handle node;

    const term* write_terms(term*& next) const { return write_term(next, node->root()); }
};

template <class T, std::size_t Rank>
using array_terminal = terminal<simple_leaf<term_kind::array, canonical<T>, Rank, storage_handle>>;

template <class From, class To>
constexpr void require_conversion() {
    static_assert(is_convertible_element<From, To>,
                  "these elements do not convert to those; take a part with real, abs, lane or "
                  "field, or put parts together with make");
}

/// What assigning a single value gives, on the host.
template <element To, single_value T>
To assigned_value(const T& given) {
    require_conversion<value_type_of<T>, To>();
    return element_cast<To, value_type_of<T>>(static_cast<const value_type_of<T>&>(given));
}

/// A host scalar as a `number`, or as an `element_value` if `Type` is a record.
template <element_type Type, host_scalar T>
auto host_value_as(const T& given) {
    using from = value_type_of<T>;
    if constexpr (!is_plain(Type)) {
        return element_value::of(element_cast<cpp_type<Type, from>, from>(given));
    } else {
        const number value = number::of(static_cast<computed_type<from>>(given));
        if constexpr (Type == type_of<T>)
            return value;
        else
            return is_floating(Type) ? convert(value, Type) : convert_exactly(value, Type);
    }
}

/// The operand as an expression. A host scalar becomes a `Type`.
template <element_type Type, operand T>
decltype(auto) capture_as(T&& given) {
    if constexpr (device_operand<T>) {
        return std::forward<T>(given).capture();
    } else if constexpr (is_plain(Type)) {
        constexpr bool is_constant =
            requires { typename std::remove_cvref_t<T>::is_sinter_constant; };
        return terminal<simple_leaf<term_kind::host_value, cpp_type<Type>, 0, host_value>>{
            {{{{.value = host_value_as<Type>(given), .is_constant = is_constant}}}}};
    } else {
        return terminal<
            simple_leaf<term_kind::host_record, cpp_type<Type, value_type_of<T>>, 0, host_record>>{
            {{{{host_value_as<Type>(given)}}}}};
    }
}

template <element_type Type, single_value T>
scalar_handle scalar_as(const T& given) {
    if constexpr (device_operand<T>)
        return given.node();
    else
        return make_scalar(host_value_as<Type>(given));
}

template <operand T>
decltype(auto) capture(T&& given) {
    return capture_as<type_of<T>>(std::forward<T>(given));
}

template <operand T>
using captured = std::remove_cvref_t<decltype(capture(std::declval<T>()))>;

template <operand T>
inline constexpr std::size_t rank_of = captured<T>::rank;

/// The type that each operand counts as. Only host scalars differ from C++.
template <op Code, class... T>
constexpr operand_types adapted_types() {
    constexpr type_rule rule = info_of(Code).rule;
    constexpr std::array<bool, 3> is_host{host_scalar<T>...};
    operand_types types{type_of<T>...};
    // A condition, a shift count or an exponent does not mix with the other operands.
    const bool has_count =
        rule == type_rule::shift || rule == type_rule::shifted_bits || rule == type_rule::scaling;
    const std::size_t first = rule == type_rule::selection ? 1 : 0;
    const std::size_t last = rule == type_rule::logical || has_count ? 0 : sizeof...(T);

    bool has_array = false;
    element_type beside{};
    for (std::size_t k = first; k < last; ++k) {
        if (is_host[k]) continue;
        beside = has_array ? common_type(beside, scalar_of(types[k])) : scalar_of(types[k]);
        has_array = true;
    }
    for (std::size_t k = first; has_array && k < last; ++k) {
        if (!is_host[k]) continue;
        const bool keeps_width = rule == type_rule::bits || rule == type_rule::distance;
        if (is_floating(beside) || (keeps_width && !is_floating(scalar_of(types[k]))))
            types[k] = with_scalar(types[k], beside);
        else if (is_unsigned_integer(types[k]) && is_signed_integer(beside))
            types[k] = element_type::int64;
    }
    for (std::size_t k = sizeof...(T); k != types.size(); ++k) types[k] = types[0];
    return types;
}

/// If an operation takes structs, this is theirs.
template <class... T>
using last_value_type = value_type_of<std::tuple_element_t<sizeof...(T) - 1, std::tuple<T...>>>;

template <op Code, class... T>
using result_type =
    cpp_type<types_of(Code, adapted_types<Code, T...>()).result, last_value_type<T...>>;

template <op Code, std::size_t... K, class... T>
auto apply_each(std::index_sequence<K...> /*unused*/, T&&... given) {
    static_assert(
        !needs_integers(info_of(Code).rule) || !(is_floating(scalar_of(type_of<T>)) || ...),
        "this operation takes integers; use fmod for a remainder, or cast the operands");
    constexpr operand_types types = adapted_types<Code, T...>();
    static_assert(
        is_defined_for(Code, types) &&
            ((!is_structure(type_of<T>) ||
              std::is_same_v<value_type_of<T>, last_value_type<T...>>)&&...),
        "this operation does not take these elements; take a part with real, abs, lane or field");
    using tag = node_tag<term_kind::operation, result_type<Code, T...>, Code>;
    if constexpr ((single_value<T> && ...)) {
        return scalar<result_type<Code, T...>>(
            make_scalar(tag::prototype(), {scalar_as<types[K]>(given)...}));
    } else {
        using result = node_expression<
            tag, std::remove_cvref_t<decltype(capture_as<types[K]>(std::forward<T>(given)))>...>;
        return result{{capture_as<types[K]>(std::forward<T>(given))...}};
    }
}

template <op Code, class... T>
auto apply(T&&... given) {
    return apply_each<Code>(std::index_sequence_for<T...>{}, std::forward<T>(given)...);
}

}  // namespace detail
}  // namespace sinter
