#pragma once

#include <sinter/algorithm/comparison.hpp>
#include <sinter/algorithm/find.hpp>
#include <sinter/expr/stencil.hpp>

// These take the orders of the sorts, and the elements in row-major order.

namespace sinter {

namespace detail {

template <class Value, class Order>
auto is_out_of_order(const Value& value, const Order& order) {
    const auto& x = flat(value);
    return index() != 0 && sorts_before(x, neighbor(x, -1), order);
}

}  // namespace detail

template <shaped_operand Value, ordering Order = ascending_t>
scalar<bool> is_sorted(const Value& value, const Order& order = {}) {
    return all(!detail::is_out_of_order(value, order));
}

/// How many of the first elements are in order.
template <shaped_operand Value, ordering Order = ascending_t>
scalar<std::int64_t> is_sorted_until(const Value& value, const Order& order = {}) {
    return find(detail::is_out_of_order(value, order));
}

}  // namespace sinter
