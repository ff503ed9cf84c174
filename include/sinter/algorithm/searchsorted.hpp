#pragma once

#include <sinter/algorithm/comparison.hpp>

namespace sinter {

/// Which end of a run of equal elements.
enum class side : std::uint8_t { left, right };

namespace detail {

/// `int64_t (value, sorted[])`
std::uint32_t bound_function(element_type value, element_type sorted, side end, bool is_descending);

/// As in `sorted == value`, a floating host number takes the precision of a floating array.
template <class Sorted, class Value, class T = computed_type<value_type_of<Value>>,
          class Element = computed_type<value_type_of<Sorted>>>
using sought_type = std::conditional_t<host_scalar<Value> && std::floating_point<scalar_type<T>> &&
                                           std::floating_point<scalar_type<Element>>,
                                       with_scalar_type<T, scalar_type<Element>>, T>;

}  // namespace detail

/// For each value, how many elements of `sorted` come before it (`std::lower_bound`), or with
/// `side::right` do not come after it (`std::upper_bound`). It is a lazy `int64_t` expression of
/// the values' shape, or a `scalar` for a single value.
template <shaped_operand Sorted, operand Values, detail::built_in_order Order = ascending_t>
auto searchsorted(const Sorted& sorted, const Values& values, side end = side::left,
                  Order /*unused*/ = {}) {
    using element = detail::value_type_of<Sorted>;
    using sought = detail::sought_type<Sorted, Values>;
    static_assert(detail::is_convertible_element<element, sought> &&
                      detail::is_convertible_element<sought, element>,
                  "searchsorted cannot compare these values with those elements");
    const auto function_for = [](side which) {
        return detail::bound_function(detail::runtime_type<sought>(),
                                      detail::runtime_type<element>(), which,
                                      detail::descending_order<Order>);
    };
    static const std::array numbers{function_for(side::left), function_for(side::right)};
    return detail::call_library<std::int64_t, single_value<Values>>(
        numbers[end == side::left ? 0 : 1], detail::as_argument<sought>(values),
        detail::as_table<element>(sorted));
}

}  // namespace sinter
