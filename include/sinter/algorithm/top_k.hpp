#pragma once

#include <utility>

#include <sinter/algorithm/comparison.hpp>
#include <sinter/algorithm/random.hpp>
#include <sinter/algorithm/select.hpp>
#include <sinter/expr/joining.hpp>

namespace sinter {

namespace detail {

/// In a sorted random sample, element `rank` is almost surely not among the first k of the whole.
struct top_k_sample {
    std::int64_t size = 0;  ///< 0 if a sample would save nothing.
    std::int64_t rank = 0;
};

/// Throws `range_error` unless k is from 0 to the size.
top_k_sample plan_top_k(std::int64_t size, std::int64_t k);

/// Positions that include the first k, with ties in order; or none, if the sample misled.
template <class Value, class Order>
vector<std::int64_t> top_k_candidates(const Value& x, std::size_t k, top_k_sample plan,
                                      const Order& order) {
    using T = value_type_of<Value>;
    vector<T> sample = x[rng().integers(0, x.size(), plan.size)];
    sort(sample, order);
    const T threshold = std::as_const(sample)[plan.rank];
    const auto is_before = sorts_before(x, threshold, order);
    vector<std::int64_t> before = nonzero(is_before);
    if (before.size() >= k) return before;
    const vector<std::int64_t> ties = nonzero(!is_before && !sorts_before(threshold, x, order));
    if (before.size() + ties.size() < k) return {};
    return concat(before, ties(range(0, k - before.size())));
}

}  // namespace detail

/// The first k elements that a stable sort would give, and their row-major positions. By default
/// they are the largest. NaN comes last, so it is taken only when nothing else is left.
template <shaped_operand Value, detail::index_value Count, ordering Order = descending_t>
std::pair<vector<detail::value_type_of<Value>>, vector<std::int64_t>> top_k(
    const Value& value, const Count& k, const Order& order = {}) {
    const auto& x = detail::flat(value);
    const std::int64_t count = detail::signed_index(k);
    const detail::top_k_sample plan = detail::plan_top_k(x.extents().size(), count);
    vector<std::int64_t> positions;
    vector<detail::value_type_of<Value>> values;
    if (plan.size != 0)
        positions = detail::top_k_candidates(x, static_cast<std::size_t>(count), plan, order);
    if (positions.empty()) {
        values = x(range(0, count == 0 ? 0 : x.size()));
        positions = eval(values.context(), arange(values.size()));
    } else {
        values = x[positions];
    }
    sort_by_key(values, positions, order);
    values.resize(static_cast<std::size_t>(count));
    positions.resize(static_cast<std::size_t>(count));
    return {std::move(values), std::move(positions)};
}

}  // namespace sinter
