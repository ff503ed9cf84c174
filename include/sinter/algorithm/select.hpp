#pragma once

// Algorithms whose results have a size that depends on the data. The host waits for that size.

#include <utility>

#include <sinter/algorithm/scan.hpp>
#include <sinter/expr/joining.hpp>

namespace sinter {
namespace detail {

template <class T>
using zeros_terminal = terminal<simple_leaf<term_kind::zeros, canonical<T>, 0, bool>>;

/// `where`, but of the value's own type, so that 16-bit floats keep their bits.
template <class Mask, class Value>
auto guarded(const Mask& holds, const Value& values) {
    using T = typename Value::value_type;
    if constexpr (is_short_float(element_type_of<T>))
        return bit_cast<T>(guarded(holds, bit_cast<std::uint16_t>(values.capture())));
    else
        return where(holds, values.capture(), zeros_terminal<T>{});
}

template <class Total, class Keys, class Value, class Operation>
std::pair<vector<typename Keys::value_type>, vector<Total>> reduce_runs(
    const Keys& keys, const Value& values, const Operation& operation) {
    const auto& kept = flat(keys);
    auto [totals, heads] =
        scan_trees(cast<Total>(values), run_heads(keys), captured<decltype(kept)>(kept.capture()),
                   absent{}, traced<Total>(operation));
    return {vector<typename Keys::value_type>(std::move(heads)), vector<Total>(std::move(totals))};
}

}  // namespace detail

/// The values where the mask holds, in row-major order. The two broadcast. As in `where`, the mask
/// guards the values, so `compress(n / d, d != 0)` has no fault.
template <device_operand Value, device_operand Mask>
    requires shaped_operand<Value> || shaped_operand<Mask>
vector<typename Value::value_type> compress(const Value& values, const Mask& mask) {
    using T = typename Value::value_type;
    const auto holds = cast<bool>(mask.capture());
    const detail::absent none;
    return vector<T>(
        detail::scan_trees(none, holds, detail::guarded(holds, values), none, none).kept);
}

/// The row-major positions where the mask is not zero.
template <shaped_operand Mask>
vector<std::int64_t> nonzero(const Mask& mask) {
    return compress(index(), mask);
}

/// The values where the mask holds and then the others, each in order; and how many the first are.
template <shaped_operand Value, device_operand Mask>
std::pair<vector<typename Value::value_type>, std::size_t> partition(const Value& values,
                                                                     const Mask& mask) {
    const auto chosen = compress(values, mask);
    return {concat(chosen, compress(values, !cast<bool>(mask.capture()))), chosen.size()};
}

/// The first of each run of equal neighbours, as `std::unique` keeps. Sort first for NumPy's.
template <shaped_operand Value>
vector<typename Value::value_type> unique(const Value& values) {
    return compress(detail::flat(values), detail::run_heads(values));
}

/// For each run of equal keys, its first key and the sum of its values, whose type is that of
/// `sum`.
template <shaped_operand Keys, shaped_operand Value,
          class Total = detail::reduced<detail::reduction_kind::sum, typename Value::value_type>>
std::pair<vector<typename Keys::value_type>, vector<Total>> reduce_by_key(const Keys& keys,
                                                                          const Value& values) {
    detail::require_equal("reduce_by_key", keys.extents(), values.extents());
    return detail::reduce_runs<Total>(keys, detail::flat(values), std::plus<>());
}

/// The same with an associative operator, in the type of a scan.
template <shaped_operand Keys, shaped_operand Value, binary_operation Operation>
std::pair<vector<typename Keys::value_type>, vector<scan_type<Value>>> reduce_by_key(
    const Keys& keys, const Value& values, const Operation& operation) {
    detail::require_equal("reduce_by_key", keys.extents(), values.extents());
    return detail::reduce_runs<scan_type<Value>>(keys, detail::flat(values), operation);
}

/// The first value and the length of each run of equal neighbours.
template <shaped_operand Value>
std::pair<vector<typename Value::value_type>, vector<std::int64_t>> run_lengths(
    const Value& values) {
    return detail::reduce_runs<std::int64_t>(values, 1, std::plus<>());
}

}  // namespace sinter
