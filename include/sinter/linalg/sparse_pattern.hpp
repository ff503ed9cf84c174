#pragma once

// A sparse matrix on the host, with its element type erased.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <sinter/base/element_type.hpp>

namespace sinter::detail {

/// Compressed rows, whose columns increase.
struct sparse_pattern {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::vector<std::int64_t> row_starts;
    std::vector<std::int32_t> column_indices;
    /// The entry that each given value goes to. Empty where that is the one of its own number.
    std::vector<std::int64_t> destinations;

    std::size_t given_values() const {
        return destinations.empty() ? column_indices.size() : destinations.size();
    }
    std::span<const std::int32_t> row(std::int64_t index) const;
};

// These throw `shape_error` for sizes that disagree or pass the limit, and `range_error` for an
// index, naming the row.
sparse_pattern pattern_of_rows(std::int64_t rows, std::int64_t columns,
                               std::vector<std::int64_t> row_starts,
                               std::span<const std::int64_t> column_indices);
sparse_pattern pattern_of_triplets(std::int64_t rows, std::int64_t columns,
                                   std::span<const std::int64_t> row_indices,
                                   std::span<const std::int64_t> column_indices);
/// Its values are given one diagonal after another.
sparse_pattern pattern_of_diagonals(std::int64_t rows, std::int64_t columns,
                                    std::span<const std::int64_t> offsets);

/// Its values are given in the order of the source's entries.
sparse_pattern transposed(const sparse_pattern& source);

/// Throws `shape_error` unless the pattern takes that many.
void require_value_count(const sparse_pattern& pattern, std::size_t count);

/// The length of a diagonal. Throws `shape_error` unless `given` is that, or 1.
std::size_t diagonal_length(std::int64_t rows, std::int64_t columns, std::int64_t offset,
                            std::size_t given);

}  // namespace sinter::detail
