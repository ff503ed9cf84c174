#pragma once

#include <utility>

#include <sinter/algorithm/comparison.hpp>
#include <sinter/expr/joining.hpp>

// Merge path: one kernel plans each tile of the result, by a binary search for its start and a
// serial merge. Another gathers, so that its stores are in order and need no scatter.

namespace sinter {

namespace detail {

inline constexpr std::int64_t merge_tile = 16;

/// `int64_t (first, a[], b[])`: how many elements of `b` come before position `first`, above a bit
/// for each position of the tile, which is set if it takes from `b`.
std::uint32_t merge_plan_function(element_type type, bool is_descending);

/// `int64_t (position, size of a, plans[])`: where that element is in `concat(a, b)`.
std::uint32_t merge_source_function();

template <class A, class B, class T = sorted_common<A, B>>
auto end_to_end(const A& a, const B& b) {
    return concat(cast<T>(flat(a)), cast<T>(flat(b)));
}

/// The positions in `end_to_end(a, b)` of the merged elements.
template <class A, class B, class Order>
auto merge_sources(const A& a, const B& b, const Order& order) {
    if constexpr (built_in_order<Order>) {
        using type = sorted_common<A, B>;
        static const std::uint32_t number =
            merge_plan_function(runtime_type<type>(), descending_order<Order>);
        const auto size = static_cast<std::int64_t>(a.size() + b.size());
        const vector<std::int64_t> plans = call_library<std::int64_t>(
            number, arange(0, size, merge_tile), as_table<type>(a), as_table<type>(b));
        return call_library<std::int64_t>(merge_source_function(), arange(size),
                                          static_cast<std::int64_t>(a.size()),
                                          as_table<std::int64_t>(plans));
    } else {
        // A comparator is an expression, which a loop in OpenCL C cannot call.
        return argsort(end_to_end(a, b), order);
    }
}

}  // namespace detail

/// Two sorted inputs as one. Of equal elements, those of `a` come first.
template <shaped_operand A, shaped_operand B, ordering Order = ascending_t>
vector<detail::sorted_common<A, B>> merge(const A& a, const B& b, const Order& order = {}) {
    return detail::end_to_end(a, b)[detail::merge_sources(a, b, order)];
}

/// The merged keys, and their values.
template <shaped_operand KeysA, shaped_operand ValuesA, shaped_operand KeysB,
          shaped_operand ValuesB, ordering Order = ascending_t>
std::pair<vector<detail::sorted_common<KeysA, KeysB>>,
          vector<detail::sorted_common<ValuesA, ValuesB>>>
merge_by_key(const KeysA& keys_a, const ValuesA& values_a, const KeysB& keys_b,
             const ValuesB& values_b, const Order& order = {}) {
    detail::require_equal("merge_by_key", keys_a.extents(), values_a.extents());
    detail::require_equal("merge_by_key", keys_b.extents(), values_b.extents());
    const auto sources = detail::merge_sources(keys_a, keys_b, order);
    vector<detail::sorted_common<KeysA, KeysB>> keys;
    vector<detail::sorted_common<ValuesA, ValuesB>> values;
    sinter::tie(keys, values) = pack(detail::end_to_end(keys_a, keys_b)[sources],
                                     detail::end_to_end(values_a, values_b)[sources]);
    return {std::move(keys), std::move(values)};
}

}  // namespace sinter
