#pragma once

// Counts of the elements of an expression of any rank, by NumPy's rules.

#include <concepts>
#include <cstdint>

#include <sinter/algorithm/count_driver.hpp>
#include <sinter/algorithm/is_sorted.hpp>
#include <sinter/algorithm/last_axis.hpp>
#include <sinter/algorithm/reduce.hpp>
#include <sinter/algorithm/searchsorted.hpp>
#include <sinter/base/error.hpp>
#include <sinter/expr/array.hpp>

namespace sinter {
namespace detail {

template <class T>
concept real_valued = is_real(type_of<T>);

/// One of `float`, `double`, `int64_t` and `uint64_t` that holds every value.
template <class Value, class T = canonical<computed_type<value_type_of<Value>>>>
using binned_type =
    std::conditional_t<std::floating_point<T> || std::same_as<T, std::uint64_t>, T, std::int64_t>;

/// It keeps the digits of a 64-bit integer.
template <single_value T>
long double bound_of(const T& given) {
    return static_cast<long double>(
        static_cast<computed_type<value_type_of<T>>>(static_cast<value_type_of<T>>(given)));
}

void require_bins(std::int64_t bins);

// These take terms of rank 1. Values have a `binned_type`, and numbers are integers.

storage_handle count_in_ranges(const term& values, std::int64_t bins, long double low,
                               long double high);
/// The size of a `bincount`. Throws `range_error` if a number is negative or too large.
std::int64_t bins_for(const term& numbers, std::int64_t least);
storage_handle count_numbers(const term& numbers, std::int64_t least);
context context_for(const term& first, const term& second);
bool has_double(const context& devices);

template <class Total, class Numbers, class Weights>
vector<Total> add_weights(const context& devices, std::int64_t bins, const Numbers& numbers,
                          const Weights& weights) {
    vector<Total> totals(devices, bins);
    if (!numbers.empty()) scatter_add(totals, numbers, cast<Total>(weights));
    return totals;
}

}  // namespace detail

/// How many elements lie in each of `bins` equal ranges from `low` to `high`. A range includes its
/// lower edge, and the last includes `high` too. NaN and elements outside are left out.
template <shaped_operand Value, single_value Low, single_value High>
    requires detail::real_valued<Value> && detail::real_valued<Low> && detail::real_valued<High>
vector<std::int64_t> histogram(const Value& values, std::int64_t bins, const Low& low,
                               const High& high) {
    const auto binned = cast<detail::binned_type<Value>>(detail::flat(values));
    return vector<std::int64_t>(detail::count_in_ranges(
        detail::terms_of(binned).root(), bins, detail::bound_of(low), detail::bound_of(high)));
}

/// The same between each two of a vector of edges. The host waits to check their order.
template <shaped_operand Value, shaped_operand Edges>
    requires detail::real_valued<Value> && detail::real_valued<Edges> && (Edges::rank == 1)
vector<std::int64_t> histogram(const Value& values, const Edges& edges) {
    const auto bins = static_cast<std::int64_t>(edges.size()) - 1;
    detail::require_bins(bins);
    if (!is_sorted(edges) || any(edges != edges))  // NOLINT(misc-redundant-expression)
        throw range_error("histogram takes edges that never decrease, with no NaN");
    const auto bin = searchsorted(edges, values, side::right) - 1;
    const auto is_last_edge = bin == bins && searchsorted(edges, values) <= bins;
    const auto numbers = cast<std::int32_t>(bin - is_last_edge);
    return vector<std::int64_t>(detail::count_bins(detail::terms_of(numbers).root(), bins));
}

/// How often each of 0, 1, 2, ... occurs, up to the greatest and at least `least_size` of them. The
/// host waits for that size. Throws `range_error` for a negative element.
template <shaped_operand Value>
    requires std::integral<typename Value::value_type>
vector<std::int64_t> bincount(const Value& values, std::int64_t least_size = 0) {
    const auto numbers = cast<detail::binned_type<Value>>(detail::flat(values));
    return vector<std::int64_t>(
        detail::count_numbers(detail::terms_of(numbers).root(), least_size));
}

/// The same, but each element adds its weight. The totals have the type of `sum(weights)`.
template <shaped_operand Value, shaped_operand Weights,
          class Total = detail::reduced<detail::reduction_kind::sum, typename Weights::value_type>>
    requires std::integral<typename Value::value_type>
vector<Total> bincount(const Value& values, const Weights& weights, std::int64_t least_size = 0) {
    detail::require_equal("bincount", values.extents(), weights.extents());
    const auto numbers = cast<detail::binned_type<Value>>(detail::flat(values));
    const auto added = cast<Total>(detail::flat(weights));
    const context devices =
        detail::context_for(detail::terms_of(numbers).root(), detail::terms_of(added).root());
    const std::int64_t bins = detail::bins_for(detail::terms_of(numbers).root(), least_size);
    // A float total would stop growing at 2^24 times its weights.
    if constexpr (std::same_as<Total, float>)
        if (detail::has_double(devices))
            return cast<float>(detail::add_weights<double>(devices, bins, numbers, added));
    return detail::add_weights<Total>(devices, bins, numbers, added);
}

}  // namespace sinter
