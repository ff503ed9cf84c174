#pragma once

#include <Eigen/SparseCore>
#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <sinter/base/error.hpp>
#include <sinter/linalg/sparse_matrix.hpp>

// Copies between Eigen's sparse matrices and Sinter's. Entries that are stored as zero stay stored.

namespace sinter {

/// From a sparse matrix, map, block or expression in either order, compressed or not.
/// `set_values` on the result takes the entries row by row.
template <class Derived>
sparse_matrix<typename Derived::Scalar> from_eigen(const context& devices,
                                                   const Eigen::SparseMatrixBase<Derived>& source) {
    Eigen::SparseMatrix<typename Derived::Scalar, Eigen::RowMajor, std::int64_t> by_rows;
    by_rows = source.derived();
    by_rows.makeCompressed();
    const auto rows = static_cast<std::size_t>(by_rows.rows());
    const auto entries = static_cast<std::size_t>(by_rows.nonZeros());
    return {devices,
            rows,
            static_cast<std::size_t>(by_rows.cols()),
            std::span(by_rows.outerIndexPtr(), rows + 1),
            std::span(by_rows.innerIndexPtr(), entries),
            std::span(by_rows.valuePtr(), entries)};
}

template <class Derived>
sparse_matrix<typename Derived::Scalar> from_eigen(const Eigen::SparseMatrixBase<Derived>& source) {
    return from_eigen(default_context(), source);
}

/// `to_eigen(S)` is an `Eigen::SparseMatrix<T>`; `to_eigen<Eigen::RowMajor>(S)` is one by rows.
template <int Order = Eigen::ColMajor, std::signed_integral Index = int, class T>
Eigen::SparseMatrix<T, Order, Index> to_eigen(const sparse_matrix<T>& source) {
    for (const std::size_t count : {source.rows(), source.columns(), source.nonzeros()})
        if (!std::in_range<Index>(count))
            throw range_error("this sparse matrix counts to " + std::to_string(count) +
                              ", which Eigen's index type cannot; use "
                              "to_eigen<Eigen::ColMajor, std::int64_t>");
    Eigen::SparseMatrix<T, Eigen::RowMajor, Index> by_rows(
        static_cast<Eigen::Index>(source.rows()), static_cast<Eigen::Index>(source.columns()));
    by_rows.resizeNonZeros(static_cast<Eigen::Index>(source.nonzeros()));
    const auto as_index = [](auto position) { return static_cast<Index>(position); };
    std::ranges::transform(source.row_starts(), by_rows.outerIndexPtr(), as_index);
    std::ranges::transform(source.column_indices(), by_rows.innerIndexPtr(), as_index);
    std::ranges::copy(source.values(), by_rows.valuePtr());
    return by_rows;
}

}  // namespace sinter
