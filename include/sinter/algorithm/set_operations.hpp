#pragma once

#include <sinter/algorithm/merge.hpp>
#include <sinter/algorithm/select.hpp>

// The standard library's operations on sorted multisets. In the comments, a value occurs m times in
// `a` and n times in `b`.

namespace sinter {

namespace detail {

/// `bool (position, a[], b[])`: whether, for the k-th of some equal elements, `b` has k such.
std::uint32_t partner_function(element_type type, bool is_descending);

/// The elements of `a` that have a partner in `b`, or those that have none.
template <class Order, class A, class B, class T = sorted_common<A, B>>
vector<T> with_partner(bool is_wanted, const A& a, const B& b) {
    static const std::uint32_t number =
        partner_function(runtime_type<T>(), descending_order<Order>);
    const vector<bool> is_kept =
        call_library<bool>(number, arange(a.size()), as_table<T>(a), as_table<T>(b)) == is_wanted;
    return compress(cast<T>(flat(a)), is_kept);
}

}  // namespace detail

/// The first min(m, n) of `a`.
template <shaped_operand A, shaped_operand B, detail::built_in_order Order = ascending_t>
vector<detail::sorted_common<A, B>> set_intersection(const A& a, const B& b,
                                                     Order /*unused*/ = {}) {
    return detail::with_partner<Order>(true, a, b);
}

/// The last m - n of `a`.
template <shaped_operand A, shaped_operand B, detail::built_in_order Order = ascending_t>
vector<detail::sorted_common<A, B>> set_difference(const A& a, const B& b, Order /*unused*/ = {}) {
    return detail::with_partner<Order>(false, a, b);
}

/// All of `a`, and the last n - m of `b`.
template <shaped_operand A, shaped_operand B, detail::built_in_order Order = ascending_t>
vector<detail::sorted_common<A, B>> set_union(const A& a, const B& b, Order order = {}) {
    return sinter::merge(a, sinter::set_difference(b, a, order), order);
}

/// The last m - n of `a`, or the last n - m of `b`.
template <shaped_operand A, shaped_operand B, detail::built_in_order Order = ascending_t>
vector<detail::sorted_common<A, B>> set_symmetric_difference(const A& a, const B& b,
                                                             Order order = {}) {
    return sinter::merge(sinter::set_difference(a, b, order), sinter::set_difference(b, a, order),
                         order);
}

}  // namespace sinter
