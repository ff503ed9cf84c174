#pragma once

#if !__has_include(<clblast.h>)
#error "matmul needs CLBlast: install it (libclblast-dev), rebuild Sinter, link sinter::clblast"
#endif

#include <algorithm>
#include <numeric>

#include <sinter/algorithm/reduce_axes.hpp>
#include <sinter/expr/array.hpp>
#include <sinter/expr/reshaping.hpp>
#include <sinter/linalg/matmul_contraction.hpp>

// Dense products. Each gives a new array, or a `scalar` if no axis is left.

namespace sinter {

/// An array, a view or an expression of real or complex numbers.
template <class T>
concept dense_operand = shaped_operand<T> && (detail::is_real(detail::type_of<T>) ||
                                              detail::is_complex(detail::type_of<T>));

namespace detail {

/// That of `sum(a * b)`.
template <class A, class B>
using contracted_type =
    reduced<reduction_kind::sum,
            cpp_type<common_type(element_type_of<computed_type<value_type_of<A>>>,
                                 element_type_of<computed_type<value_type_of<B>>>)>>;

template <std::size_t Rank, class Source>
auto stored_as(const Source& source, const context& owner, const extents& shape) {
    const auto& tree = source.capture();
    const array_for<Source> held(stored(terms_of(tree).root(), type_of<Source>, owner));
    return reshape(held, shape.to_array<Rank>());
}

/// `StackRank` counts the result's leading axes, over which the products are batched.
template <std::size_t Rank, std::size_t StackRank, class A, class B>
auto contract(const A& a, const B& b, const contraction& plan) {
    using T = contracted_type<A, B>;
    if constexpr (Rank == 0) {
        return sum(cast<T>(a) * cast<T>(b));
    } else {
        const auto& left = a.capture();
        const auto& right = b.capture();
        const terms_of left_terms(left);
        const terms_of right_terms(right);
        const context owner = common_context(left_terms.root(), right_terms.root());
        if constexpr (std::is_integral_v<T>) {
            const auto [left_shape, right_shape] = plan.broadcasting_shapes();
            const auto terms = cast<T>(stored_as<StackRank + 3>(a, owner, left_shape)) *
                               cast<T>(stored_as<StackRank + 3>(b, owner, right_shape));
            return array<T, Rank>(reshape(sum(terms, axis{-2}), plan.result.to_array<Rank>()));
        } else {
            return array<T, Rank>(multiply_dense(left_terms.root(), right_terms.root(), plan,
                                                 element_type_of<T>, owner));
        }
    }
}

template <std::size_t Count, class A, class B>
auto contract_axes(const A& a, const B& b, std::span<const int> of_a, std::span<const int> of_b) {
    static_assert(Count <= A::rank && Count <= B::rank, "an operand has too few axes to sum over");
    const auto [left, right, plan] = plan_tensordot(a.extents(), b.extents(), of_a, of_b);
    return contract<A::rank + B::rank - 2 * Count, 0>(remap<A::rank>(a, left),
                                                      remap<B::rank>(b, right), plan);
}

}  // namespace detail

/// NumPy's `a @ b`. The last two axes are a matrix, and those before them broadcast; a vector is a
/// row on the left and a column on the right. Nothing is conjugated.
template <dense_operand A, dense_operand B>
auto matmul(const A& a, const B& b) {
    constexpr std::size_t stack_rank = std::max({A::rank, B::rank, std::size_t{2}}) - 2;
    constexpr std::size_t rank = stack_rank + (A::rank > 1 ? 1 : 0) + (B::rank > 1 ? 1 : 0);
    return detail::contract<rank, stack_rank>(a, b, detail::plan_matmul(a.extents(), b.extents()));
}

/// Sums the products over pairs of axes. The result has the other axes of `a`, then those of `b`.
template <dense_operand A, dense_operand B, std::size_t Count>
auto tensordot(const A& a, const B& b, axis<Count> of_a, axis<Count> of_b) {
    return detail::contract_axes<Count>(a, b, of_a.list, of_b.list);
}

/// The same over the last `Count` axes of `a` and the first of `b`.
template <std::size_t Count = 2, dense_operand A, dense_operand B>
auto tensordot(const A& a, const B& b) {
    std::array<int, Count> of_a{};
    std::array<int, Count> of_b{};
    std::iota(of_a.begin(), of_a.end(), -static_cast<int>(Count));
    std::iota(of_b.begin(), of_b.end(), 0);
    return detail::contract_axes<Count>(a, b, of_a, of_b);
}

}  // namespace sinter
