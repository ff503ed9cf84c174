#pragma once

#include <sinter/algorithm/reduce.hpp>
#include <sinter/expr/view.hpp>

// Reductions along axes, as in `sum(A, axis{1})` or `max(A, axis{1}, keepdims)`. They are lazy
// expressions, with the types of the whole reductions; with no axis left they are those.

namespace sinter {

/// Nothing, or `keepdims`.
template <class... Option>
concept reduction_options = sizeof...(Option) <= 1 && (std::same_as<Option, keepdims_t> && ...);

namespace detail {

/// `name` is for the message about an empty axis, or null if that has a result.
template <reduction_kind Kind, bool KeepsAxes, class Value, std::size_t Count, class... Custom>
auto reduce_axes(const char* name, const Value& value, axis<Count> along, const Custom&... custom) {
    static_assert(Count != 0 && Count <= Value::rank, "name from one axis up to all of them");
    const fold_map map = reduce_map(name, Kind, value.extents(), along.list, KeepsAxes);
    constexpr std::size_t rank = KeepsAxes ? Value::rank : Value::rank - Count;
    const auto& input = reducible<Kind>(value);
    using leaf_type =
        typed_indexing_leaf<term_kind::fold, reduced<Kind, value_type_of<Value>>, rank, fold_map,
                            captured<decltype(input)>, captured<Custom>...>;
    return terminal<leaf_type>{{{{{input, capture(custom)...}, map}}}};
}

template <class Value, std::size_t Count, class... Option>
inline constexpr bool leaves_no_axis = Count == Value::rank && sizeof...(Option) == 0;

}  // namespace detail

// The last argument is the expression along axes, in terms of `value`, `along` and `keeps`.
#define SINTER_AXIS_REDUCTION(name, ...)                                 \
    template <shaped_operand Value, std::size_t Count, class... Option>  \
        requires reduction_options<Option...>                            \
    auto name(const Value& value, axis<Count> along, Option... option) { \
        using kind [[maybe_unused]] = detail::reduction_kind;            \
        [[maybe_unused]] constexpr bool keeps = sizeof...(option) != 0;  \
        if constexpr (detail::leaves_no_axis<Value, Count, Option...>) { \
            detail::checked_axes(along.list, value.extents());           \
            return sinter::name(value);                                  \
        } else {                                                         \
            return __VA_ARGS__;                                          \
        }                                                                \
    }

SINTER_AXIS_REDUCTION(sum, detail::reduce_axes<kind::sum, keeps>(nullptr, value, along))
SINTER_AXIS_REDUCTION(prod, detail::reduce_axes<kind::prod, keeps>(nullptr, value, along))
SINTER_AXIS_REDUCTION(min, detail::reduce_axes<kind::min, keeps>("min", value, along))
SINTER_AXIS_REDUCTION(max, detail::reduce_axes<kind::max, keeps>("max", value, along))
SINTER_AXIS_REDUCTION(argmin, detail::reduce_axes<kind::argmin, keeps>("argmin", value, along))
SINTER_AXIS_REDUCTION(argmax, detail::reduce_axes<kind::argmax, keeps>("argmax", value, along))
SINTER_AXIS_REDUCTION(any, detail::reduce_axes<kind::max, keeps>(nullptr, cast<bool>(value), along))
SINTER_AXIS_REDUCTION(all, detail::reduce_axes<kind::min, keeps>(nullptr, cast<bool>(value), along))
SINTER_AXIS_REDUCTION(count,
                      detail::reduce_axes<kind::sum, keeps>(nullptr, cast<bool>(value), along))
SINTER_AXIS_REDUCTION(variance, detail::reduce_axes<kind::variance, keeps>(
                                    nullptr, cast<detail::real_type_of<Value>>(value), along))
SINTER_AXIS_REDUCTION(norm, detail::reduce_axes<kind::norm, keeps>(
                                nullptr, cast<detail::real_type_of<Value>>(value), along))
SINTER_AXIS_REDUCTION(mean, cast<detail::real_type_of<Value>>(detail::reduce_axes<kind::sum, keeps>(
                                nullptr, detail::summand_of_mean(value), along)) /
                                static_cast<detail::scalar_type<detail::real_type_of<Value>>>(
                                    detail::length_along(value.extents(), along.list)))

#undef SINTER_AXIS_REDUCTION

template <shaped_operand A, shaped_operand B, std::size_t Count, class... Option>
    requires reduction_options<Option...>
auto dot(const A& a, const B& b, axis<Count> along, Option... option) {
    return sum(detail::wide_product(a, b), along, option...);
}

template <shaped_operand Value, single_value Initial, class Operation, std::size_t Count,
          class... Option>
    requires reduction_options<Option...>
auto reduce(const Value& value, const Initial& initial, const Operation& operation,
            axis<Count> along, Option... option) {
    if constexpr (detail::leaves_no_axis<Value, Count, Option...>) {
        detail::checked_axes(along.list, value.extents());
        return reduce(value, initial, operation);
    } else {
        using type = detail::custom_type<Value, Initial>;
        return detail::reduce_axes<detail::reduction_kind::custom, sizeof...(option) != 0>(
            nullptr, cast<type>(value), along, detail::traced<type>(operation), initial);
    }
}

}  // namespace sinter
