#include <sinter/linalg/sparse_pattern.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include <sinter/base/error.hpp>

namespace sinter::detail {
namespace {

void require_sparse_shape(std::int64_t rows, std::int64_t columns) {
    constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
    if (rows < 0 || columns < 0 || rows > most || columns > most)
        throw shape_error(
            fmt::format("a sparse matrix has from 0 to {} rows and columns, not the shape ({}, {})",
                        most, rows, columns));
}

std::int32_t checked_column(std::int64_t column, std::int64_t row, std::int64_t columns) {
    if (column < 0 || column >= columns)
        throw range_error(fmt::format(
            "row {} has an entry in column {}, but the matrix has {} columns, counted from 0", row,
            column, columns));
    return static_cast<std::int32_t>(column);
}

bool has_ordered_rows(const sparse_pattern& pattern) {
    for (std::int64_t row = 0; row != pattern.rows; ++row)
        if (std::ranges::adjacent_find(pattern.row(row), std::greater_equal{}) !=
            pattern.row(row).end())
            return false;
    return true;
}

/// Sorts each row, and makes one entry of those that share a column.
void order_rows(sparse_pattern& pattern) {
    if (has_ordered_rows(pattern)) return;
    std::vector<std::int64_t> moved_to(pattern.column_indices.size());
    std::vector<std::pair<std::int32_t, std::size_t>> of_row;
    std::size_t kept = 0;
    std::size_t next = 0;
    for (std::int64_t& end : std::span(pattern.row_starts).subspan(1)) {
        of_row.clear();
        for (; next != static_cast<std::size_t>(end); ++next)
            of_row.emplace_back(pattern.column_indices[next], next);
        std::ranges::sort(of_row);
        for (std::size_t k = 0; k != of_row.size(); ++k) {
            if (k == 0 || of_row[k].first != of_row[k - 1].first)
                pattern.column_indices[kept++] = of_row[k].first;
            moved_to[of_row[k].second] = static_cast<std::int64_t>(kept) - 1;
        }
        end = static_cast<std::int64_t>(kept);
    }
    pattern.column_indices.resize(kept);
    pattern.column_indices.shrink_to_fit();
    for (std::int64_t& entry : pattern.destinations)
        entry = moved_to[static_cast<std::size_t>(entry)];
    if (pattern.destinations.empty()) pattern.destinations = std::move(moved_to);
}

/// A counting sort by row. `for_each` calls its argument with each row and column, and is run
/// twice.
template <class ForEach>
sparse_pattern grouped_by_row(std::int64_t rows, std::int64_t columns, std::size_t count,
                              const ForEach& for_each) {
    sparse_pattern pattern{rows,
                           columns,
                           std::vector<std::int64_t>(static_cast<std::size_t>(rows) + 2),
                           std::vector<std::int32_t>(count),
                           {}};
    for_each([&](std::int64_t row, std::int32_t) {
        ++pattern.row_starts[static_cast<std::size_t>(row) + 2];
    });
    std::partial_sum(pattern.row_starts.begin(), pattern.row_starts.end(),
                     pattern.row_starts.begin());
    pattern.destinations.reserve(count);
    for_each([&](std::int64_t row, std::int32_t column) {
        pattern.destinations.push_back(pattern.row_starts[static_cast<std::size_t>(row) + 1]++);
        pattern.column_indices[static_cast<std::size_t>(pattern.destinations.back())] = column;
    });
    pattern.row_starts.pop_back();
    order_rows(pattern);
    // Entries that came in order need no map.
    if (pattern.column_indices.size() == count && std::ranges::is_sorted(pattern.destinations))
        pattern.destinations = std::vector<std::int64_t>();
    return pattern;
}

}  // namespace

std::span<const std::int32_t> sparse_pattern::row(std::int64_t index) const {
    const auto at = static_cast<std::size_t>(index);
    return {column_indices.data() + row_starts[at], column_indices.data() + row_starts[at + 1]};
}

sparse_pattern pattern_of_rows(std::int64_t rows, std::int64_t columns,
                               std::vector<std::int64_t> row_starts,
                               std::span<const std::int64_t> column_indices) {
    require_sparse_shape(rows, columns);
    if (rows == 0 && row_starts.empty()) row_starts = {0};
    if (std::ssize(row_starts) != rows + 1)
        throw shape_error(
            fmt::format("{} rows need {} row starts, of which the last is the number of entries, "
                        "but {} were given",
                        rows, rows + 1, row_starts.size()));
    if (row_starts.front() != 0)
        throw range_error(fmt::format("row 0 must start at entry 0, not {}; indices count from 0",
                                      row_starts.front()));
    sparse_pattern pattern{
        rows, columns, std::move(row_starts), std::vector<std::int32_t>(column_indices.size()), {}};
    for (std::size_t row = 0; row + 1 != pattern.row_starts.size(); ++row) {
        const std::int64_t first = pattern.row_starts[row];
        const std::int64_t last = pattern.row_starts[row + 1];
        if (last < first || last > std::ssize(column_indices))
            throw range_error(
                fmt::format("row {} runs from entry {} to {}, but row starts cannot decrease, or "
                            "pass the {} entries",
                            row, first, last, column_indices.size()));
        for (auto k = static_cast<std::size_t>(first); k != static_cast<std::size_t>(last); ++k)
            pattern.column_indices[k] =
                checked_column(column_indices[k], static_cast<std::int64_t>(row), columns);
    }
    if (pattern.row_starts.back() != std::ssize(column_indices))
        throw shape_error(
            fmt::format("row {}, the last, ends at entry {}, but there are {} column indices",
                        rows - 1, pattern.row_starts.back(), column_indices.size()));
    order_rows(pattern);
    return pattern;
}

sparse_pattern pattern_of_triplets(std::int64_t rows, std::int64_t columns,
                                   std::span<const std::int64_t> row_indices,
                                   std::span<const std::int64_t> column_indices) {
    require_sparse_shape(rows, columns);
    if (row_indices.size() != column_indices.size())
        throw shape_error(fmt::format("there are {} row indices but {} column indices",
                                      row_indices.size(), column_indices.size()));
    return grouped_by_row(rows, columns, row_indices.size(), [&](const auto& visit) {
        for (std::size_t k = 0; k != row_indices.size(); ++k) {
            const std::int64_t row = row_indices[k];
            if (row < 0 || row >= rows)
                throw range_error(fmt::format(
                    "triplet {} is in row {}, but the matrix has {} rows, counted from 0", k, row,
                    rows));
            visit(row, checked_column(column_indices[k], row, columns));
        }
    });
}

sparse_pattern pattern_of_diagonals(std::int64_t rows, std::int64_t columns,
                                    std::span<const std::int64_t> offsets) {
    require_sparse_shape(rows, columns);
    const auto length = [&](std::int64_t offset) {
        return diagonal_length(rows, columns, offset, 1);
    };
    std::size_t count = 0;
    for (const std::int64_t offset : offsets) count += length(offset);
    return grouped_by_row(rows, columns, count, [&](const auto& visit) {
        for (const std::int64_t offset : offsets) {
            const auto end = static_cast<std::int64_t>(length(offset));
            for (std::int64_t k = 0; k != end; ++k)
                visit(offset < 0 ? k - offset : k,
                      static_cast<std::int32_t>(offset < 0 ? k : k + offset));
        }
    });
}

sparse_pattern transposed(const sparse_pattern& source) {
    return grouped_by_row(source.columns, source.rows, source.column_indices.size(),
                          [&](const auto& visit) {
                              for (std::int32_t row = 0; row != source.rows; ++row)
                                  for (const std::int32_t column : source.row(row))
                                      visit(column, row);
                          });
}

void require_value_count(const sparse_pattern& pattern, std::size_t count) {
    if (count != pattern.given_values())
        throw shape_error(fmt::format(
            "the matrix was given {} column indices, so it needs as many values, not {}",
            pattern.given_values(), count));
}

std::size_t diagonal_length(std::int64_t rows, std::int64_t columns, std::int64_t offset,
                            std::size_t given) {
    require_sparse_shape(rows, columns);
    const std::int64_t within = std::clamp(offset, -rows, columns);
    const auto length = static_cast<std::size_t>(within < 0 ? std::min(rows + within, columns)
                                                            : std::min(rows, columns - within));
    if (given != 1 && given != length)
        throw shape_error(fmt::format("diagonal {} of shape ({}, {}) takes one value or {}, not {}",
                                      offset, rows, columns, length, given));
    return length;
}

}  // namespace sinter::detail
