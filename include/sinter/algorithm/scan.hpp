#pragma once

// Running totals. The operator must be associative, and need not be commutative.

#include <functional>

#include <sinter/algorithm/last_axis.hpp>
#include <sinter/algorithm/reduce.hpp>
#include <sinter/algorithm/scan_driver.hpp>
#include <sinter/expr/sequences.hpp>
#include <sinter/expr/stencil.hpp>

namespace sinter {

/// The promoted element type, except that `bool` gives `int64_t`.
template <class Value, class T = typename Value::value_type>
using scan_type =
    std::conditional_t<std::is_same_v<T, bool>, std::int64_t,
                       detail::cpp_type<detail::promoted(detail::element_type_of<T>), T>>;

/// Something to call with two expressions, such as `std::plus<>`, a generic lambda or a function.
template <class T>
concept binary_operation = !operand<T> && !std::same_as<T, axis<1>>;

namespace detail {

/// Stands for an input that a scan does without.
struct absent {};

template <class Tree>
class optional_terms : public terms_of<Tree> {
public:
    using terms_of<Tree>::terms_of;
    const term* get() const { return &this->root(); }
};

template <>
class optional_terms<absent> {
public:
    explicit optional_terms(const absent& /*unused*/) {}
    static const term* get() { return nullptr; }
};

template <class Values, class Flags, class Kept, class Initial, class Operation>
scan_results scan_trees(const Values& values, const Flags& flags, const Kept& kept,
                        const Initial& initial, const Operation& operation) {
    return run_scan({optional_terms<Values>(values).get(), optional_terms<Flags>(flags).get(),
                     optional_terms<Kept>(kept).get(), optional_terms<Initial>(initial).get(),
                     optional_terms<Operation>(operation).get()});
}

/// Where a key differs from the one before it.
template <shaped_operand Keys>
auto run_heads(const Keys& keys) {
    return index() == 0 || flat(keys) != neighbor(flat(keys), -1);
}

template <class Value, class Flags, class Initial, class Operation>
array<scan_type<Value>, Value::rank> scan_segments(const Value& values, const Flags& heads,
                                                   const Initial& initial,
                                                   const Operation& operation) {
    using T = scan_type<Value>;
    const auto scan = [&](const auto& first) {
        return array<T, Value::rank>(
            scan_trees(cast<T>(values.capture()), heads, absent{}, first, traced<T>(operation))
                .totals);
    };
    if constexpr (std::is_same_v<Initial, absent>)
        return scan(initial);
    else
        return scan(cast<T>(capture(initial)));
}

template <class Value, class Initial, class Operation>
array<scan_type<Value>, Value::rank> scan_along(const Value& values, const Initial& initial,
                                                const Operation& operation, axis<1> along) {
    return along_axis(values, along, [&](const auto& rows) {
        if constexpr (Value::rank == 1)
            return scan_segments(rows, absent{}, initial, operation);
        else
            return scan_segments(rows, index(-1) == 0, initial, operation);
    });
}

}  // namespace detail

/// Element `i` joins the elements up to and with `i`, in row-major order.
template <shaped_operand Value, binary_operation Operation = std::plus<>>
vector<scan_type<Value>> inclusive_scan(const Value& values, const Operation& operation = {}) {
    return detail::scan_segments(detail::flat(values), detail::absent{}, detail::absent{},
                                 operation);
}

/// Element `i` joins `initial` and the elements before `i`.
template <shaped_operand Value, single_value Initial, binary_operation Operation = std::plus<>>
vector<scan_type<Value>> exclusive_scan(const Value& values, const Initial& initial,
                                        const Operation& operation = {}) {
    return detail::scan_segments(detail::flat(values), detail::absent{}, initial, operation);
}

/// Along an axis the result has the operand's shape.
template <shaped_operand Value, binary_operation Operation>
array<scan_type<Value>, Value::rank> inclusive_scan(const Value& values, const Operation& operation,
                                                    axis<1> along) {
    return detail::scan_along(values, detail::absent{}, operation, along);
}

template <shaped_operand Value>
array<scan_type<Value>, Value::rank> inclusive_scan(const Value& values, axis<1> along) {
    return inclusive_scan(values, std::plus<>(), along);
}

template <shaped_operand Value, single_value Initial, binary_operation Operation>
array<scan_type<Value>, Value::rank> exclusive_scan(const Value& values, const Initial& initial,
                                                    const Operation& operation, axis<1> along) {
    return detail::scan_along(values, initial, operation, along);
}

template <shaped_operand Value, single_value Initial>
array<scan_type<Value>, Value::rank> exclusive_scan(const Value& values, const Initial& initial,
                                                    axis<1> along) {
    return exclusive_scan(values, initial, std::plus<>(), along);
}

/// Starts again with each run of equal keys.
template <shaped_operand Keys, shaped_operand Value, binary_operation Operation = std::plus<>>
vector<scan_type<Value>> inclusive_scan_by_key(const Keys& keys, const Value& values,
                                               const Operation& operation = {}) {
    detail::require_equal("inclusive_scan_by_key", keys.extents(), values.extents());
    return detail::scan_segments(detail::flat(values), detail::run_heads(keys), detail::absent{},
                                 operation);
}

template <shaped_operand Keys, shaped_operand Value, single_value Initial,
          binary_operation Operation = std::plus<>>
vector<scan_type<Value>> exclusive_scan_by_key(const Keys& keys, const Value& values,
                                               const Initial& initial,
                                               const Operation& operation = {}) {
    detail::require_equal("exclusive_scan_by_key", keys.extents(), values.extents());
    return detail::scan_segments(detail::flat(values), detail::run_heads(keys), initial, operation);
}

}  // namespace sinter
