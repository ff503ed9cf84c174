#pragma once

// Taking complex numbers, short vectors and structs apart, and putting them together.

#include <memory>

#include <sinter/base/struct.hpp>
#include <sinter/expr/view.hpp>

namespace sinter {
namespace detail {

template <class T, class Inner>
struct member_leaf {
    using value_type = T;
    static constexpr expression_traits traits{element_type_of<T>, Inner::rank,
                                              1 + Inner::traits.terms};

    Inner whole;
    const std::uint32_t offset;  // Const, as an indexing leaf's payload is.

    const term* write_terms(term*& next) const {
        const term* const operand = detail::write_terms(whole, next);
        return write_term(next, {.kind = term_kind::member,
                                 .type = runtime_type<T>(),
                                 .detail = offset,
                                 .operands = {operand}});
    }
};

/// A scalar of a scalar, a view of what can be assigned to, and else an expression.
template <class T, class Source>
auto member_at(Source&& source, std::size_t offset) {
    const auto where = static_cast<std::uint32_t>(offset);
    if constexpr (single_value<Source>) {
        return scalar<T>(
            make_scalar({.kind = term_kind::member, .type = runtime_type<T>(), .detail = where},
                        {source.node()}));
    } else {
        terminal<member_leaf<canonical<T>, captured<Source>>> tree{
            {{{capture(std::forward<Source>(source)), where}}}};
        if constexpr (assignable<Source>)
            return view(std::move(tree));
        else
            return tree;
    }
}

template <class Struct, class Member>
std::size_t offset_of(Member Struct::*member) {
    static const Struct example{};
    return static_cast<std::size_t>(reinterpret_cast<const char*>(std::addressof(example.*member)) -
                                    reinterpret_cast<const char*>(&example));
}

/// The offset of one of `count` values of type T. Throws `range_error` if there is no such one.
template <class T>
std::size_t offset_within(std::size_t count, std::int64_t index) {
    require_index(make_extents(count), 0, index);
    return static_cast<std::size_t>(index) * sizeof(T);
}

/// A leaf with any number of operands, which become a list of terms.
template <term_kind Kind, class T, class... Inner>
struct list_leaf {
    using value_type = T;
    static constexpr expression_traits traits{element_type_of<T>,
                                              combined_traits<Inner...>({}, op::cast).rank,
                                              (1 + ... + (1 + Inner::traits.terms))};

    std::tuple<Inner...> inner;
    const std::uint32_t detail;

    const term* write_terms(term*& next) const {
        const auto items = std::apply(
            [&](const Inner&... trees) {
                return std::array<const term*, sizeof...(Inner)>{
                    sinter::detail::write_terms(trees, next)...};
            },
            inner);
        const term* list = nullptr;
        for (std::size_t k = items.size(); k-- != 0;)
            list = write_term(next, {.kind = term_kind::list, .operands = {items[k], list}});
        return write_term(
            next, {.kind = Kind, .type = runtime_type<T>(), .detail = detail, .operands = {list}});
    }
};

/// With `IsOneValue` it is computed now, as a scalar.
template <term_kind Kind, class T, bool IsOneValue, class... Operands>
auto make_list(std::uint32_t detail, Operands&&... operands) {
    terminal<list_leaf<Kind, canonical<T>, captured<Operands>...>> tree{
        {{{{capture(std::forward<Operands>(operands))...}, detail}}}};
    if constexpr (IsOneValue)
        return scalar<canonical<T>>(computed_scalar(terms_of(tree).root()));
    else
        return tree;
}

}  // namespace detail

/// One member of each element, as in `field(particles, &particle::mass)`. Of an array or a view it
/// is a view, and assigning to it leaves the other members alone.
template <device_operand Source, class Struct, element Member>
auto field(Source&& source, Member Struct::*member) {
    static_assert(
        std::is_same_v<detail::canonical<Struct>, detail::canonical<detail::value_type_of<Source>>>,
        "this member belongs to another type than the elements'");
    return detail::member_at<Member>(std::forward<Source>(source), detail::offset_of(member));
}

/// One element of a member that is an array.
template <device_operand Source, class Struct, class Member>
    requires(detail::member_traits<Member>::count != 0)
auto field(Source&& source, Member Struct::*member, std::int64_t index) {
    static_assert(std::is_same_v<Struct, detail::value_type_of<Source>>,
                  "this member belongs to another type than the elements'");
    using traits = detail::member_traits<Member>;
    return detail::member_at<typename traits::type>(
        std::forward<Source>(source),
        detail::offset_of(member) +
            detail::offset_within<typename traits::type>(traits::count, index));
}

/// A complex number from its two parts, a short vector from its lanes, or a struct from its members
/// in their order, with one value for each element of an array among them.
template <element T, operand... Parts>
auto make(Parts&&... parts) {
    constexpr detail::element_type type = detail::element_type_of<T>;
    static_assert(
        struct_element<T> || (!is_real(type) && sizeof...(Parts) == lanes_of(type)),
        "make takes one value for each part of a complex number, a short vector or a struct");
    return detail::make_list<detail::term_kind::compose, T, (single_value<Parts> && ...)>(
        0, std::forward<Parts>(parts)...);
}

/// The same bytes as another type of the same size.
template <element T, device_operand A>
auto bit_cast(A&& a) {
    using from = detail::value_type_of<A>;
    static_assert(
        sizeof(T) == sizeof(from) && !std::is_same_v<T, bool> && !std::is_same_v<from, bool>,
        "bit_cast needs two types of one size, and neither may be bool");
    using tag = detail::node_tag<detail::term_kind::bit_cast, detail::canonical<T>>;
    if constexpr (single_value<A>)
        return scalar<T>(detail::make_scalar(tag::prototype(), {a.node()}));
    else
        return detail::node_expression<tag, detail::captured<A>>{
            {detail::capture(std::forward<A>(a))}};
}

}  // namespace sinter
