#pragma once

#include <limits>
#include <vector>

#include <sinter/algorithm/reduce_axes.hpp>
#include <sinter/algorithm/sort.hpp>
#include <sinter/expr/reshaping.hpp>

// NumPy's linear rule, on a sorted copy. Integers give `double`, and any NaN gives NaN. An empty
// input throws `shape_error`, and a `q` that is not from 0 to 1 throws `range_error`.

namespace sinter {

namespace detail {

/// A quantile lies that fraction of the way between two sorted elements.
struct quantile_place {
    std::int64_t below = 0;
    std::int64_t above = 0;
    double fraction = 0;
};

/// Makes the checks above.
quantile_place place_quantile(double q, const extents& shape, std::size_t axis);

/// Takes one index of an axis.
index_map section_map(const extents& shape, std::size_t axis, std::int64_t index, bool keeps_axis);

/// `last` is the last sorted element, which is NaN if any is.
template <class T, class Element, class Last, class Fraction>
auto between(const Element& below, const Element& above, const Last& last, const Fraction& t) {
    static_assert(
        is_real(type_of<Element>),
        "median and quantile take real numbers; take a part with real, abs, lane or field");
    const auto a = cast<T>(below);
    const auto b = cast<T>(above);
    // From the nearer end it cannot leave the interval; the other form bears infinities.
    const auto inner =
        where(isfinite(b - a), where(t < 0.5F, a + (b - a) * t, b - (b - a) * (1 - t)),
              a * (1 - t) + b * t);
    return where(isnan(cast<T>(last)), std::numeric_limits<T>::quiet_NaN(),
                 where(a == b, a, inner));
}

template <bool KeepsAxis, class Value>
auto quantile_along(const Value& value, double q, axis<1> along) {
    using type = real_type_of<Value>;
    const extents shape = value.extents();
    const std::size_t which = checked_axis(along.list[0], shape, Value::rank);
    const quantile_place place = place_quantile(q, shape, which);
    array_for<Value> sorted = value;
    sort(sorted, along);
    const auto section = [&](std::int64_t index) {
        return remap < KeepsAxis ? Value::rank
                                 : Value::rank - 1 > (std::as_const(sorted),
                                                      section_map(shape, which, index, KeepsAxis));
    };
    return between<type>(section(place.below), section(place.above), section(shape[which] - 1),
                         scalar<type>(static_cast<type>(place.fraction)).capture());
}

}  // namespace detail

/// Of all the elements.
template <shaped_operand Value>
scalar<detail::real_type_of<Value>> quantile(const Value& value, double q) {
    return max(detail::quantile_along<true>(detail::flat(value), q, axis{0}));
}

/// Several from one sort, as in `quantile(x, {0.25, 0.5, 0.75})`.
template <shaped_operand Value, host_range Fractions = std::initializer_list<double>>
vector<detail::real_type_of<Value>> quantile(const Value& value, const Fractions& q) {
    using type = detail::real_type_of<Value>;
    const detail::extents shape = detail::make_extents(value.size());
    std::vector<std::int64_t> below;
    std::vector<std::int64_t> above;
    std::vector<type> fractions;
    for (const auto& next : q) {
        const auto place = detail::place_quantile(static_cast<double>(next), shape, 0);
        below.push_back(place.below);
        above.push_back(place.above);
        fractions.push_back(static_cast<type>(place.fraction));
    }
    auto sorted = eval(detail::flat(value));
    const context devices = sorted.context();
    if (fractions.empty()) return vector<type>(devices, 0);
    sort(sorted);
    const auto at = [&](const std::vector<std::int64_t>& positions) {
        return std::as_const(sorted)[vector<std::int64_t>(devices, positions)];
    };
    return detail::between<type>(at(below), at(above), sorted(range(-1, _)),
                                 vector<type>(devices, fractions));
}

/// Along an axis: an array, or a `scalar` if no axis is left.
template <shaped_operand Value, class... Option>
    requires reduction_options<Option...>
auto quantile(const Value& value, double q, axis<1> along, Option... /*unused*/) {
    if constexpr (detail::leaves_no_axis<Value, 1, Option...>)
        return max(detail::quantile_along<true>(value, q, along));
    else
        return eval(detail::quantile_along<sizeof...(Option) != 0>(value, q, along));
}

template <shaped_operand Value>
scalar<detail::real_type_of<Value>> median(const Value& value) {
    return quantile(value, 0.5);
}

template <shaped_operand Value, class... Option>
    requires reduction_options<Option...>
auto median(const Value& value, axis<1> along, Option... option) {
    return quantile(value, 0.5, along, option...);
}

}  // namespace sinter
