#include <sinter/linalg/matmul_contraction.hpp>

#include <fmt/format.h>
#include <algorithm>
#include <vector>

#include <sinter/base/error.hpp>
#include <sinter/expr/evaluate.hpp>
#include <sinter/expr/survey.hpp>

namespace sinter::detail {
namespace {

extents axes_between(const extents& shape, std::size_t first, std::size_t last) {
    extents result;
    for (std::size_t axis = first; axis != last; ++axis) result.push_back(shape[axis]);
    return result;
}

matrix_form form_of(const extents& shape, std::size_t stack_rank, std::size_t row_axes) {
    return {axes_between(shape, 0, stack_rank), row_axes,
            axes_between(shape, stack_rank, stack_rank + row_axes).size(),
            axes_between(shape, stack_rank + row_axes, shape.rank()).size()};
}

std::vector<int> axes_other_than(std::span<const int> summed, const extents& shape) {
    const unsigned mask = checked_axes(summed, shape);
    std::vector<int> others;
    for (unsigned axis = 0; axis != shape.rank(); ++axis)
        if ((mask >> axis & 1U) == 0) others.push_back(static_cast<int>(axis));
    return others;
}

}  // namespace

std::array<extents, 2> contraction::broadcasting_shapes() const {
    const auto shape = [&](const extents& own, const extents& last) {
        extents all;
        while (all.rank() + own.rank() != stack.rank()) all.push_back(1);
        for (const std::int64_t extent : own) all.push_back(extent);
        for (const std::int64_t extent : last) all.push_back(extent);
        return all;
    };
    return {shape(left.stack, {left.rows, left.columns, 1}),
            shape(right.stack, {1, right.rows, right.columns})};
}

contraction plan_matmul(const extents& a, const extents& b) {
    const auto mismatch = [&](const std::string& reason) {
        return shape_error(fmt::format("matmul cannot multiply the shapes {} and {}: {}",
                                       to_string(a), to_string(b), reason));
    };
    contraction plan;
    plan.left = a.rank() == 1 ? form_of(a, 0, 0) : form_of(a, a.rank() - 2, 1);
    plan.right = form_of(b, b.rank() == 1 ? 0 : b.rank() - 2, 1);
    if (plan.left.columns != plan.right.rows)
        throw mismatch(
            fmt::format("the columns of the first ({}) must be as many as the rows of "
                        "the second ({})",
                        plan.left.columns, plan.right.rows));
    try {
        plan.result = plan.stack = broadcast(plan.left.stack, plan.right.stack);
    } catch (const shape_error&) {
        throw mismatch("the axes before the last two must broadcast");
    }
    if (a.rank() != 1) plan.result.push_back(plan.left.rows);
    if (b.rank() != 1) plan.result.push_back(plan.right.columns);
    return plan;
}

permuted_contraction plan_tensordot(const extents& a, const extents& b, std::span<const int> of_a,
                                    std::span<const int> of_b) {
    std::vector<int> a_order = axes_other_than(of_a, a);
    std::vector<int> b_order = axes_other_than(of_b, b);
    for (std::size_t pair = 0; pair != of_a.size(); ++pair)
        if (extent_along(a, of_a[pair]) != extent_along(b, of_b[pair]))
            throw shape_error(fmt::format(
                "tensordot cannot pair axis {} of shape {} with axis {} of shape {}: their extents "
                "differ",
                of_a[pair], to_string(a), of_b[pair], to_string(b)));

    extents result;
    for (const int axis : a_order) result.push_back(a[static_cast<std::size_t>(axis)]);
    for (const int axis : b_order) result.push_back(b[static_cast<std::size_t>(axis)]);
    a_order.insert(a_order.end(), of_a.begin(), of_a.end());
    b_order.insert(b_order.begin(), of_b.begin(), of_b.end());
    const index_map left = permute_map(a, a_order);
    const index_map right = permute_map(b, b_order);
    return {left,
            right,
            {form_of(left.to, 0, a.rank() - of_a.size()), form_of(right.to, 0, of_b.size()),
             extents{}, result}};
}

context common_context(const term& a, const term& b) {
    survey found;
    found.add(a);
    found.add(b);
    return found.settle_context();
}

storage_handle stored(const term& value, element_type type, const context& owner) {
    if (value.kind == term_kind::array && value.type == type && value.get<storage_handle>())
        return value.get<storage_handle>();
    return evaluate(value, type, shape_of(value).rank(), &owner);
}

}  // namespace sinter::detail
