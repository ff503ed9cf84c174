#pragma once

// The shapes of dense products, and where their templates hand over to compiled code.

#include <array>
#include <span>

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/index_map.hpp>

namespace sinter::detail {

/// An operand as a stack of matrices: its leading axes are the stack, the next `row_axes` together
/// number the rows, and the rest the columns.
struct matrix_form {
    extents stack;
    std::size_t row_axes = 0;
    std::int64_t rows = 1;
    std::int64_t columns = 1;
};

struct contraction {
    matrix_form left;
    matrix_form right;
    extents stack;   ///< Of the two, broadcast.
    extents result;  ///< In row-major order, it is that stack of products.

    /// (..., m, k, 1) and (..., 1, k, n), of equal rank.
    std::array<extents, 2> broadcasting_shapes() const;
};

/// The contraction is of the operands as the maps permute them.
struct permuted_contraction {
    index_map left;
    index_map right;
    contraction plan;
};

// Each throws `shape_error`, naming both shapes.
contraction plan_matmul(const extents& a, const extents& b);
permuted_contraction plan_tensordot(const extents& a, const extents& b, std::span<const int> of_a,
                                    std::span<const int> of_b);

context common_context(const term& a, const term& b);

/// The array that an expression is, or else a new one with its values.
storage_handle stored(const term& value, element_type type, const context& owner);

/// `type` is `float`, `double` or complex.
storage_handle multiply_dense(const term& a, const term& b, const contraction& plan,
                              element_type type, const context& owner);

}  // namespace sinter::detail
