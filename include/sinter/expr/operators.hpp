#pragma once

#include <boost/preprocessor/cat.hpp>

#include <sinter/expr/scalar.hpp>

namespace sinter {

namespace detail {

/// Scalars compare, and meet `!`, `&&` and `||`, as the host values that they convert to.
template <op Code, class... T>
concept lazy_operands =
    operands<T...> &&
    !(((single_value<T> && is_plain(type_of<T>)) && ...) &&
      (info_of(Code).rule == type_rule::comparison || info_of(Code).rule == type_rule::logical));

/// It has a product of its own.
template <class T>
concept sparse_factor = requires { typename T::is_sinter_sparse; };

/// One side is ours and the other is no operand. A stream to the left of `<<` is not a mistake.
template <op Code, class A, class B>
concept mistaken_operands =
    (device_operand<A> && !single_value<A> && !operand<B>) ||
    (!operand<A> && device_operand<B> && !single_value<B> &&
     info_of(Code).rule != type_rule::shift && (!sparse_factor<A> || Code != op::multiply));

}  // namespace detail

#define SINTER_OPERATOR_1(name, symbol)                             \
    template <class A>                                              \
        requires detail::lazy_operands<detail::op::name, A>         \
    auto operator symbol(A&& a) {                                   \
        return detail::apply<detail::op::name>(std::forward<A>(a)); \
    }

#define SINTER_OPERATOR_2(name, symbol)                                                 \
    template <class A, class B>                                                         \
        requires detail::lazy_operands<detail::op::name, A, B>                          \
    auto operator symbol(A&& a, B&& b) {                                                \
        return detail::apply<detail::op::name>(std::forward<A>(a), std::forward<B>(b)); \
    }                                                                                   \
    template <class A, class B>                                                         \
        requires detail::mistaken_operands<detail::op::name, A, B>                      \
    int operator symbol(const A& /*unused*/, const B& /*unused*/) {                     \
        static_assert(operands<A, B>,                                                   \
                      "an operand must be a Sinter array, an expression or a number");  \
        return 0;                                                                       \
    }

#define SINTER_OPERATOR(name, arity, rule, floating, integer, symbol) \
    BOOST_PP_CAT(SINTER_OPERATOR_, arity)(name, symbol)

SINTER_OPERATORS(SINTER_OPERATOR)

#undef SINTER_OPERATOR
#undef SINTER_OPERATOR_1
#undef SINTER_OPERATOR_2

/// What can stand to the left of `=`: an array that is not const, or a view of one.
template <class T>
concept assignable = device_operand<T> && !std::is_const_v<std::remove_reference_t<T>> &&
                     requires { typename std::remove_cvref_t<T>::is_sinter_target; };

/// What can stand to the left of `+=`: also a scalar, and an array indexed by another.
template <class T>
concept updatable = assignable<T> || (device_operand<T> && single_value<T>) ||
                    requires { typename std::remove_cvref_t<T>::is_sinter_update; };

#define SINTER_COMPOUND_ASSIGNMENT(symbol)                                \
    template <device_operand Target, class Value>                         \
        requires updatable<Target>                                        \
    Target&& operator symbol##=(Target&& target, Value&& value) {         \
        target = std::as_const(target) symbol std::forward<Value>(value); \
        return std::forward<Target>(target);                              \
    }

// clang-format off
#define SINTER_FOR_EACH_UPDATE(F) F(+) F(-) F(*) F(/) F(%) F(&) F(|) F(^) F(<<) F(>>)
// clang-format on

SINTER_FOR_EACH_UPDATE(SINTER_COMPOUND_ASSIGNMENT)

#undef SINTER_COMPOUND_ASSIGNMENT

/// Converts like `static_cast`. Floating to integer saturates, and takes NaN to 0.
template <element T, operand A>
auto cast(A&& a) {
    using tag = detail::node_tag<detail::term_kind::cast, detail::canonical<T>>;
    detail::require_conversion<detail::value_type_of<A>, T>();
    if constexpr (device_operand<A> && single_value<A>)
        return scalar<T>(a);
    else
        return detail::node_expression<tag, detail::captured<A>>{
            {detail::capture(std::forward<A>(a))}};
}

/// Only promotes.
template <device_operand A>
auto operator+(A&& a) {
    return cast<detail::cpp_type<detail::promoted(detail::type_of<A>)>>(std::forward<A>(a));
}

}  // namespace sinter
