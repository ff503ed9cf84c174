#pragma once

// Products of matrices in one device's memory. Only this file's body calls CLBlast.

#include <cstdint>

#include <sinter/base/element_type.hpp>
#include <sinter/device/queue.hpp>

namespace sinter::detail {

/// Where the elements of a run of matrices lie. All is counted in elements.
struct strided_matrices {
    _cl_mem* memory = nullptr;
    std::int64_t offset = 0;
    std::int64_t matrix_step = 0;
    std::int64_t row_step = 0;
    std::int64_t column_step = 0;

    /// Whether each row of that many columns is contiguous and apart from the others.
    bool is_row_major(std::int64_t rows, std::int64_t columns) const {
        return (columns == 1 || column_step == 1) && (rows == 1 || row_step >= columns);
    }
    bool is_column_major(std::int64_t rows, std::int64_t columns) const {
        return (rows == 1 || row_step == 1) && (columns == 1 || column_step >= rows);
    }
};

/// `count` times (m, k) by (k, n), none of them 0. Each operand is row-major or column-major.
struct matrix_products {
    element_type type{};
    std::int64_t count = 1;
    std::int64_t m = 1;
    std::int64_t n = 1;
    std::int64_t k = 1;
    strided_matrices a;
    strided_matrices b;
    const buffer* c = nullptr;  ///< The results follow each other. Its contents may be undefined.
    std::int64_t c_offset = 0;
};

void enqueue_products(queue& commands, const matrix_products& work);

}  // namespace sinter::detail
