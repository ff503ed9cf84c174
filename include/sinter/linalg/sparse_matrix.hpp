#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <memory>
#include <span>
#include <vector>

#include <sinter/expr/array.hpp>
#include <sinter/linalg/sparse_layout.hpp>

namespace sinter {

/// `float`, `double`, or a complex number of those.
template <class T>
concept sparse_element =
    element<T> && (std::floating_point<T> || detail::is_complex(detail::element_type_of<T>));

/// Host integers of any type.
template <class Range>
concept index_range = host_range<const Range&> && std::integral<host_value_of<const Range&>>;

/// One diagonal of a sparse matrix. A positive offset lies above the main one.
template <sparse_element T>
struct sparse_diagonal {
    sparse_diagonal(std::int64_t which, T value) : offset(which), values{value} {}
    sparse_diagonal(std::int64_t which, std::vector<T> all)
        : offset(which), values(std::move(all)) {}

    std::int64_t offset;
    std::vector<T> values;
};

namespace detail {

template <index_range Range>
std::vector<std::int64_t> indices_of(const Range& given) {
    std::vector<std::int64_t> indices;
    indices.reserve(std::ranges::size(given));
    for (const auto index : given) indices.push_back(signed_index(index));
    return indices;
}

}  // namespace detail

/// A matrix of which only some entries are stored, split by rows over the devices of a context.
/// `S * x` is an expression. Copies are independent, and cheap.
template <sparse_element T>
class sparse_matrix {
    using index_list = std::initializer_list<std::int64_t>;
    using value_list = std::initializer_list<T>;

public:
    using value_type = T;
    using is_sinter_sparse = void;

    /// Has no rows, and takes the context of the first matrix assigned to it.
    sparse_matrix() = default;

    /// From compressed rows. Columns may be in any order, and duplicates add.
    template <index_range Starts = index_list, index_range Indices = index_list,
              host_range Values = value_list>
    sparse_matrix(const sinter::context& devices, std::integral auto rows,
                  std::integral auto columns, const Starts& row_starts,
                  const Indices& column_indices, const Values& values)
        : sparse_matrix(devices,
                        detail::pattern_of_rows(
                            detail::signed_index(rows), detail::signed_index(columns),
                            detail::indices_of(row_starts), detail::indices_of(column_indices)),
                        values) {}

    template <index_range Starts = index_list, index_range Indices = index_list,
              host_range Values = value_list>
    sparse_matrix(std::integral auto rows, std::integral auto columns, const Starts& row_starts,
                  const Indices& column_indices, const Values& values)
        : sparse_matrix(default_context(), rows, columns, row_starts, column_indices, values) {}

    /// From entries in any order. Duplicates add.
    template <index_range Rows = index_list, index_range Columns = index_list,
              host_range Values = value_list>
    static sparse_matrix from_triplets(const sinter::context& devices, std::integral auto rows,
                                       std::integral auto columns, const Rows& row_indices,
                                       const Columns& column_indices, const Values& values) {
        return {devices,
                detail::pattern_of_triplets(
                    detail::signed_index(rows), detail::signed_index(columns),
                    detail::indices_of(row_indices), detail::indices_of(column_indices)),
                values};
    }

    template <index_range Rows = index_list, index_range Columns = index_list,
              host_range Values = value_list>
    static sparse_matrix from_triplets(std::integral auto rows, std::integral auto columns,
                                       const Rows& row_indices, const Columns& column_indices,
                                       const Values& values) {
        return from_triplets(default_context(), rows, columns, row_indices, column_indices, values);
    }

    /// Each diagonal has one value, or one for each of its entries.
    static sparse_matrix from_diagonals(const sinter::context& devices, std::integral auto rows,
                                        std::integral auto columns,
                                        const std::vector<sparse_diagonal<T>>& diagonals) {
        const std::int64_t height = detail::signed_index(rows);
        const std::int64_t width = detail::signed_index(columns);
        std::vector<std::int64_t> offsets;
        std::vector<T> values;
        for (const auto& [offset, given] : diagonals) {
            offsets.push_back(offset);
            const std::size_t length = detail::diagonal_length(height, width, offset, given.size());
            if (given.size() == 1)
                values.insert(values.end(), length, given.front());
            else
                values.insert(values.end(), given.begin(), given.end());
        }
        return {devices, detail::pattern_of_diagonals(height, width, offsets), values};
    }

    static sparse_matrix from_diagonals(std::integral auto rows, std::integral auto columns,
                                        const std::vector<sparse_diagonal<T>>& diagonals) {
        return from_diagonals(default_context(), rows, columns, diagonals);
    }

    sparse_matrix(const sparse_matrix& other)
        : host_(other.host_),
          on_devices_(other.host_ ? std::make_shared<storage>(*other.on_devices_) : nullptr) {}
    /// A copy on a context of one's choice.
    sparse_matrix(const sinter::context& devices, const sparse_matrix& other)
        : on_devices_(std::make_shared<storage>()) {
        if (other.host_)
            send({devices, other.host_->pattern, other.host_->values});
        else
            *this = sparse_matrix(devices, other.pattern(), other.values());
    }
    sparse_matrix(sparse_matrix&&) noexcept = default;
    ~sparse_matrix() = default;

    /// As with arrays, a matrix of the same shape keeps its context, and expressions see the
    /// change.
    sparse_matrix& operator=(sparse_matrix other) {
        if (!host_ || !other.host_ || shape() != other.shape()) {
            host_ = std::move(other.host_);
            on_devices_ = std::move(other.on_devices_);
        } else if (context() == other.context()) {
            host_ = other.host_;
            *on_devices_ = *other.on_devices_;
        } else {
            send({context(), other.host_->pattern, other.host_->values});
        }
        return *this;
    }

    /// New values on the same pattern, in the order and the number first given.
    template <host_range Values = value_list>
    void set_values(const Values& values) {
        detail::require_value_count(pattern(), std::ranges::size(values));
        if (host_) send({context(), host_->pattern, merged(pattern(), values)});
    }

    std::size_t rows() const { return static_cast<std::size_t>(pattern().rows); }
    std::size_t columns() const { return static_cast<std::size_t>(pattern().columns); }
    std::array<std::size_t, 2> shape() const { return {rows(), columns()}; }
    /// Stored entries, even those that are 0.
    std::size_t nonzeros() const { return pattern().column_indices.size(); }
    sinter::context context() const { return host_ ? host_->owner : default_context(); }

    // The compressed rows on the host, sorted and without duplicates, until the matrix changes.
    std::span<const std::int64_t> row_starts() const { return pattern().row_starts; }
    std::span<const std::int32_t> column_indices() const { return pattern().column_indices; }
    std::span<const T> values() const {
        return host_ ? std::span<const T>(host_->values) : std::span<const T>();
    }

    // For the library.
    template <class Values>
    sparse_matrix(const sinter::context& devices, detail::sparse_pattern given,
                  const Values& values)
        : on_devices_(std::make_shared<storage>()) {
        detail::require_value_count(given, std::ranges::size(values));
        const auto shared = std::make_shared<const detail::sparse_pattern>(std::move(given));
        send({devices, shared, merged(*shared, values)});
    }

    const detail::sparse_pattern& pattern() const {
        static const detail::sparse_pattern& none = *new detail::sparse_pattern{0, 0, {0}, {}, {}};
        return host_ ? *host_->pattern : none;
    }

    detail::product_map product_with(const detail::extents& operand) const {
        return detail::sparse_product_map({pattern().rows, pattern().columns}, operand,
                                          on_devices_);
    }

private:
    using storage = std::shared_ptr<const detail::sparse_storage>;

    struct on_host {
        sinter::context owner;
        std::shared_ptr<const detail::sparse_pattern> pattern;
        std::vector<T> values;
    };

    template <class Values>
    static std::vector<T> merged(const detail::sparse_pattern& pattern, const Values& given) {
        using source = host_value_of<const Values&>;
        detail::require_conversion<detail::value_type_of<source>, T>();
        std::vector<T> values(pattern.column_indices.size());
        std::size_t k = 0;
        for (const auto& value : given) {
            values[pattern.destinations.empty()
                       ? k
                       : static_cast<std::size_t>(pattern.destinations[k])] +=
                detail::element_cast<T, source>(value);
            ++k;
        }
        return values;
    }

    void send(on_host matrix) {
        *on_devices_ = detail::lay_out(matrix.owner, *matrix.pattern, detail::element_type_of<T>,
                                       matrix.values.data());
        host_ = std::make_shared<const on_host>(std::move(matrix));
    }

    std::shared_ptr<const on_host> host_;
    std::shared_ptr<storage> on_devices_;  ///< Shared with its expressions.
};

/// A lazy vector, of the type that an entry times an element has.
template <class T, shaped_operand Operand>
auto operator*(const sparse_matrix<T>& matrix, const Operand& operand) {
    static_assert(
        Operand::rank == 1,
        "a sparse matrix multiplies a vector; for a dense matrix, take one column at a time");
    using result = typename decltype(std::declval<const vector<T>&>() * operand)::value_type;
    using leaf = detail::typed_indexing_leaf<detail::term_kind::product, result, 1,
                                             detail::product_map, detail::captured<const Operand&>>;
    return detail::terminal<leaf>{
        {{{{operand.capture()}, matrix.product_with(operand.extents())}}}};
}

namespace detail {

/// The left of `dt * S * x` or `-S * x`. It only waits for the vector, and cannot be kept.
template <class T, class Finish>
struct scaled_sparse {
    using is_sinter_sparse = void;

    const sparse_matrix<T>& matrix;
    Finish finish;

    template <shaped_operand Operand>
    friend auto operator*(scaled_sparse&& left, const Operand& operand) {
        return left.finish(left.matrix * operand);
    }
};

template <class T, class Finish>
scaled_sparse<T, Finish> scaled_by(const sparse_matrix<T>& matrix, Finish finish) {
    return {matrix, std::move(finish)};
}

}  // namespace detail

/// `dt * S * x` is `dt * (S * x)`.
template <single_value Factor, class T>
auto operator*(const Factor& factor, const sparse_matrix<T>& matrix) {
    return detail::scaled_by(matrix, [&factor](const auto& product) { return factor * product; });
}

/// `-S * x` is `-(S * x)`.
template <class T>
auto operator-(const sparse_matrix<T>& matrix) {
    return detail::scaled_by(matrix, [](const auto& product) { return -product; });
}

/// A copy on another context.
template <class T>
sparse_matrix<T> copy(const context& devices, const sparse_matrix<T>& source) {
    return {devices, source};
}

/// A new matrix, built on the host. Its `set_values` takes the order of `matrix.values()`.
template <class T>
sparse_matrix<T> transpose(const sparse_matrix<T>& matrix) {
    return {matrix.context(), detail::transposed(matrix.pattern()), matrix.values()};
}

/// The main diagonal, with 0 where there is no entry.
template <class T>
vector<T> diagonal(const sparse_matrix<T>& matrix) {
    std::vector<T> values(std::min(matrix.rows(), matrix.columns()));
    for (std::int32_t row = 0; row != std::ssize(values); ++row) {
        const std::span<const std::int32_t> columns = matrix.pattern().row(row);
        const auto found = std::lower_bound(columns.begin(), columns.end(), row);
        if (found != columns.end() && *found == row)
            values[static_cast<std::size_t>(row)] =
                matrix.values()[static_cast<std::size_t>(&*found - matrix.column_indices().data())];
    }
    return vector<T>(matrix.context(), values);
}

}  // namespace sinter
