#pragma once

// The sparse matrices of the benchmark, on the host.

#include <memory>
#include <numeric>
#include <span>

#include "harness/data.hpp"

namespace bench::sparse {

/// A square matrix in compressed rows, with rising columns.
class host_matrix {
public:
    /// `row(i, add)` calls `add(column, value)` for each entry.
    template <class Row>
    host_matrix(std::size_t n, const Row& row) : n_(n), starts_(std::make_unique<int[]>(n + 1)) {
        in_parallel(n, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = begin; i < end; ++i) {
                row(i, [&](std::size_t, double) { ++starts_[i + 1]; });
            }
        });
        std::partial_sum(starts_.get(), starts_.get() + n + 1, starts_.get());
        columns_ = std::make_unique_for_overwrite<int[]>(entries());
        values_ = std::make_unique_for_overwrite<double[]>(entries());
        in_parallel(n, [&](std::size_t begin, std::size_t end) {
            std::size_t next = start(begin);
            for (std::size_t i = begin; i < end; ++i) {
                row(i, [&](std::size_t column, double value) {
                    columns_[next] = static_cast<int>(column);
                    values_[next++] = value;
                });
            }
        });
    }

    std::size_t size() const { return n_; }
    std::size_t entries() const { return start(n_); }
    std::span<const int> starts() const { return {starts_.get(), n_ + 1}; }
    std::span<const int> columns() const { return {columns_.get(), entries()}; }
    std::span<const double> values() const { return {values_.get(), entries()}; }

    double row_times(std::size_t i, std::span<const double> x) const {
        double total = 0;
        for (std::size_t k = start(i); k < start(i + 1); ++k) {
            total += values_[k] * x[static_cast<std::size_t>(columns_[k])];
        }
        return total;
    }

private:
    std::size_t start(std::size_t i) const { return static_cast<std::size_t>(starts_[i]); }

    std::size_t n_;
    std::unique_ptr<int[]> starts_;
    std::unique_ptr<int[]> columns_;
    std::unique_ptr<double[]> values_;
};

/// In (0, 1], with every bit random, so that no narrower type holds it.
inline double noise(std::size_t i, std::size_t k) {
    return static_cast<double>((random_value<std::uint64_t>((i << 32) + k) >> 11) + 1) * 0x1p-53;
}

inline std::size_t part_of(std::size_t n, double share) {
    return static_cast<std::size_t>(static_cast<double>(n) * share);
}

inline std::size_t side_of_square(std::size_t n) {
    return static_cast<std::size_t>(std::sqrt(static_cast<double>(n)));
}

/// Diffusion on a square with fixed edges. `weight(i, axis)` joins point i to the one before it.
template <class Weight>
host_matrix five_points(std::size_t n, const Weight& weight) {
    const std::size_t side = side_of_square(n);
    return {side * side, [&](std::size_t i, const auto& add) {
                const double up = weight(i, 0U);
                const double left = weight(i, 1U);
                const double right = weight(i + 1, 1U);
                const double down = weight(i + side, 0U);
                if (i >= side) add(i - side, -up);
                if (i % side != 0) add(i - 1, -left);
                add(i, up + left + right + down);
                if (i % side != side - 1) add(i + 1, -right);
                if (i + side < side * side) add(i + side, -down);
            }};
}

inline host_matrix poisson(std::size_t n) {
    return five_points(n, [](std::size_t, std::size_t) { return 1.0; });
}

inline host_matrix diffusion(std::size_t n) {
    return five_points(n, [](std::size_t i, std::size_t axis) { return 0.5 + noise(i, axis); });
}

/// Calls `visit` with the positions in [0, n) that are within `reach` of `centre`.
template <class Visit>
void around(std::size_t centre, std::size_t reach, std::size_t n, const Visit& visit) {
    const std::size_t end = std::min(centre + reach + 1, n);
    for (std::size_t i = centre - std::min(centre, reach); i < end; ++i) visit(i);
}

inline host_matrix band_of_nine(std::size_t n) {
    return {n, [&](std::size_t i, const auto& add) {
                around(i, 4, n, [&](std::size_t j) { add(j, noise(i, j)); });
            }};
}

/// A cube of hexahedra, with three unknowns a node.
inline host_matrix elements(std::size_t n) {
    const auto side = static_cast<std::size_t>(std::cbrt((static_cast<double>(n) + 0.5) / 3));
    const auto row = [&](std::size_t i, const auto& add) {
        const std::size_t node = i / 3;
        around(node / side / side, 1, side, [&](std::size_t z) {
            around(node / side % side, 1, side, [&](std::size_t y) {
                around(node % side, 1, side, [&](std::size_t x) {
                    const std::size_t first = 3 * ((z * side + y) * side + x);
                    for (std::size_t j = first; j < first + 3; ++j) add(j, noise(i, j));
                });
            });
        });
    };
    return {3 * side * side * side, row};
}

/// Adds `length` entries to row i, one from each equal stretch of [0, 1), at `column_at` it.
template <class Column, class Add>
void scatter_row(std::size_t i, std::size_t length, std::size_t n, const Column& column_at,
                 const Add& add) {
    std::size_t least = 0;
    for (std::size_t k = 0; k < length; ++k) {
        const double place =
            (static_cast<double>(k + 1) - noise(i, 2 * k + 1)) / static_cast<double>(length);
        const std::size_t column = std::max(least, column_at(place));
        if (column < n) add(column, noise(i, 2 * k + 2));
        least = column + 1;
    }
}

/// 8 to 30 entries a row, within 4096 columns round the diagonal.
inline host_matrix unstructured(std::size_t n) {
    const std::size_t window = std::min<std::size_t>(n, 4096);
    return {n, [&](std::size_t i, const auto& add) {
                const std::size_t first = std::min(i - std::min(i, window / 2), n - window);
                const auto column_at = [&](double at) { return first + part_of(window, at); };
                scatter_row(i, 8 + part_of(23, 1 - noise(i, 0)), n, column_at, add);
            }};
}

/// Pareto row lengths, from 4 to n / 8. The first columns are the most used.
inline host_matrix power_law(std::size_t n) {
    return {n, [&](std::size_t i, const auto& add) {
                const std::size_t length = part_of(4, std::pow(noise(i, 0), -1 / 1.3));
                const auto column_at = [&](double at) { return part_of(n, at * at * at); };
                scatter_row(i, std::min(length, n / 8 + 1), n, column_at, add);
            }};
}

}  // namespace bench::sparse
