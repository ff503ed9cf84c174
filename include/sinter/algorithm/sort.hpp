#pragma once

// Stable sorts, along the last axis unless another is named. They order as `<` does, with NaN last
// in either direction; complex numbers, short vectors and structs compare member by member.

#include <array>
#include <functional>
#include <tuple>

#include <sinter/algorithm/last_axis.hpp>
#include <sinter/algorithm/reduce.hpp>
#include <sinter/algorithm/sort_driver.hpp>
#include <sinter/expr/tie.hpp>

namespace sinter {

inline constexpr struct ascending_t {
} ascending;
inline constexpr struct descending_t {
} descending;

/// `ascending`, `descending`, or something to call with two expressions that tells whether the
/// first goes before the second.
template <class T>
concept ordering = !operand<T> && !std::same_as<T, axis<1>>;

namespace detail {

template <class Order, template <class> class Comparison>
inline constexpr bool is_comparison = false;
template <class T, template <class> class Comparison>
inline constexpr bool is_comparison<Comparison<T>, Comparison> = true;

template <class Order>
concept descending_order =
    std::same_as<Order, descending_t> || is_comparison<Order, std::greater> ||
    std::same_as<Order, std::ranges::greater>;

template <class Order>
concept built_in_order = descending_order<Order> || std::same_as<Order, ascending_t> ||
                         is_comparison<Order, std::less> || std::same_as<Order, std::ranges::less>;

template <shaped_operand One>
auto trees_of(const One& one) {
    return std::tuple<captured<const One&>>(one.capture());
}

template <class... Targets>
auto trees_of(const tied<Targets...>& several) {
    return std::apply([](const auto&... each) { return std::tuple_cat(trees_of(each)...); },
                      several.targets());
}

template <shaped_operand... Values>
auto trees_of(const packed<Values...>& several) {
    return several.values;
}

/// An array or a view, or several in `tie`.
template <class T>
concept sort_target = assignable<T> || requires(T several) { several.targets(); };

template <class T>
concept sort_keys = requires(const T& keys) { trees_of(keys); };

template <class Keys>
using first_tree = std::tuple_element_t<0, decltype(trees_of(std::declval<const Keys&>()))>;

/// Calls `run` with the trees' terms, whose axis is the last, and with the order of the first's
/// type.
template <std::size_t KeyCount, class Order, class Run, class... Trees>
auto with_sort_terms(const std::tuple<Trees...>& trees, const Order& order, axis<1> along,
                     const Run& run) {
    using first = std::tuple_element_t<0, std::tuple<Trees...>>;
    const auto run_with = [&](const sort_order& given) {
        const auto run_on = [&](const auto&... each) {
            return run(std::array<const term*, sizeof...(each)>{&terms_of(each).root()...}, given);
        };
        const bool is_last = is_last_axis(std::get<0>(trees), along);
        if constexpr (first::rank > 1)
            if (!is_last)
                return std::apply(
                    [&](const auto&... each) { return run_on(swapped_with_last(each, along)...); },
                    trees);
        return std::apply(run_on, trees);
    };
    if constexpr (built_in_order<Order>) {
        return run_with({descending_order<Order>});
    } else {
        static_assert(KeyCount == 1,
                      "a comparator takes one key; for several, make a struct of them");
        const auto precedes = traced<typename first::value_type, bool>(order);
        return run_with({false, &terms_of(precedes).root()});
    }
}

template <class Keys, class Values, class Order>
void sort_together(const Keys& keys, const Values& values, const Order& order, axis<1> along) {
    constexpr std::size_t key_count = std::tuple_size_v<Keys>;
    with_sort_terms<key_count>(std::tuple_cat(keys, values), order, along,
                               [](term_list targets, const sort_order& given) {
                                   sort_targets(targets, key_count, given);
                               });
}

}  // namespace detail

/// Sorts in place. With `tie(a, b)`, `b` decides where `a` ties, and both move together.
template <detail::sort_target Keys, ordering Order = ascending_t>
void sort(Keys&& keys, const Order& order = {}, axis<1> along = axis{-1}) {
    detail::sort_together(detail::trees_of(keys), std::tuple(), order, along);
}

template <detail::sort_target Keys>
void sort(Keys&& keys, axis<1> along) {
    sort(std::forward<Keys>(keys), ascending, along);
}

/// The same, and moves the values with their keys. Either may be several arrays in `tie`.
template <detail::sort_target Keys, detail::sort_target Values, ordering Order = ascending_t>
void sort_by_key(Keys&& keys, Values&& values, const Order& order = {}, axis<1> along = axis{-1}) {
    detail::sort_together(detail::trees_of(keys), detail::trees_of(values), order, along);
}

template <detail::sort_target Keys, detail::sort_target Values>
void sort_by_key(Keys&& keys, Values&& values, axis<1> along) {
    sort_by_key(std::forward<Keys>(keys), std::forward<Values>(values), ascending, along);
}

/// The positions that would sort an expression, or several in `pack`.
template <detail::sort_keys Keys, ordering Order = ascending_t>
array<std::int64_t, detail::first_tree<Keys>::rank> argsort(const Keys& keys,
                                                            const Order& order = {},
                                                            axis<1> along = axis{-1}) {
    constexpr std::size_t rank = detail::first_tree<Keys>::rank;
    const auto trees = detail::trees_of(keys);
    array<std::int64_t, rank> positions(detail::with_sort_terms<std::tuple_size_v<decltype(trees)>>(
        trees, order, along, detail::sorting_positions));
    if constexpr (rank > 1)
        if (!detail::is_last_axis(positions, along))
            return detail::swapped_with_last(positions, along);
    return positions;
}

template <detail::sort_keys Keys>
array<std::int64_t, detail::first_tree<Keys>::rank> argsort(const Keys& keys, axis<1> along) {
    return argsort(keys, ascending, along);
}

}  // namespace sinter
