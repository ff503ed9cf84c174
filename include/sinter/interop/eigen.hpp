#pragma once

#include <Eigen/Core>
#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <sinter/base/error.hpp>
#include <sinter/expr/array.hpp>
#include <sinter/expr/reshaping.hpp>

// Copies between Eigen's dense objects and arrays. Element (i, j) stays element (i, j), whatever
// the storage order.

namespace sinter {

namespace detail {
template <class Derived>
void accept_eigen_dense(const Eigen::DenseBase<Derived>& object);
}

/// A matrix, an array, a map, a block or an expression of Eigen's, with elements that Sinter has.
template <class T>
concept eigen_dense = requires(const std::remove_cvref_t<T>& object) {
    detail::accept_eigen_dense(object);
    requires element<typename std::remove_cvref_t<T>::Scalar>;
};

/// One that can be assigned to.
template <class T>
concept eigen_target = eigen_dense<T> && !std::is_const_v<std::remove_reference_t<T>> &&
                       (std::remove_cvref_t<T>::Flags & Eigen::LvalueBit) != 0;

/// An `Eigen::Matrix` or `Eigen::Array`, which owns its elements.
template <class T>
concept eigen_plain = eigen_dense<T> && std::derived_from<T, Eigen::PlainObjectBase<T>>;

/// An array, a view or an expression with one or two dimensions.
template <class T>
concept vector_or_matrix = shaped_operand<T> && std::remove_cvref_t<T>::rank <= 2;

/// What `from_eigen` makes: a vector if the type is a row or a column, otherwise a matrix.
template <eigen_dense Dense>
using array_for_eigen = array<typename Dense::Scalar, Dense::IsVectorAtCompileTime ? 1 : 2>;

/// What `to_eigen` makes unless told otherwise: the like of `VectorXf` or `MatrixXf`.
template <vector_or_matrix Source>
using eigen_for = Eigen::Matrix<typename Source::value_type, Eigen::Dynamic,
                                Source::rank == 1 ? 1 : Eigen::Dynamic>;

namespace detail {

/// From this many elements on, the device changes the storage order; below, no kernel is built.
inline constexpr Eigen::Index eigen_device_transpose_size = 1 << 16;

/// On the heap, whatever the size.
template <class Dense, int Order = Dense::IsRowMajor ? Eigen::RowMajor : Eigen::ColMajor>
using eigen_buffer = Eigen::Matrix<typename Dense::Scalar, Eigen::Dynamic, Eigen::Dynamic, Order>;

template <class Dense>
inline constexpr bool eigen_has_data = (Dense::Flags & Eigen::DirectAccessBit) != 0;

template <class Dense>
bool eigen_is_packed(const Dense& object) {
    return object.innerStride() == 1 &&
           (object.outerSize() == 1 || object.outerStride() == object.innerSize());
}

template <class Dense>
bool eigen_is_row_major(const Dense& object) {
    return Dense::IsRowMajor || object.rows() == 1 || object.cols() == 1;
}

/// A vector matches a row or a column.
inline bool eigen_matches(const extents& shape, Eigen::Index rows, Eigen::Index columns) {
    if (shape.rank() == 2) return shape == extents{rows, columns};
    return shape[0] == rows * columns && (rows == 1 || columns == 1 || shape[0] == 0);
}

[[noreturn]] inline void throw_eigen_mismatch(const extents& shape, const std::string& size) {
    throw shape_error("an array of shape " + to_string(shape) +
                      " does not match an Eigen object of " + size +
                      "; resize, reshape or transpose one of them");
}

inline void require_eigen_match(const extents& shape, Eigen::Index rows, Eigen::Index columns) {
    if (!eigen_matches(shape, rows, columns))
        throw_eigen_mismatch(shape, std::to_string(rows) + " x " + std::to_string(columns));
}

/// The rows and columns that a `Plain` needs for that shape. A vector is a column if it can be.
template <class Plain>
std::pair<Eigen::Index, Eigen::Index> eigen_size_for(const extents& shape) {
    const auto fits = [](Eigen::Index size, int fixed, int most) {
        return fixed != Eigen::Dynamic ? size == fixed : most == Eigen::Dynamic || size <= most;
    };
    const auto both_fit = [&](Eigen::Index rows, Eigen::Index columns) {
        return fits(rows, Plain::RowsAtCompileTime, Plain::MaxRowsAtCompileTime) &&
               fits(columns, Plain::ColsAtCompileTime, Plain::MaxColsAtCompileTime);
    };
    const Eigen::Index columns = shape.rank() == 2 ? shape[1] : 1;
    if (both_fit(shape[0], columns)) return {shape[0], columns};
    if (shape.rank() == 1 && both_fit(1, shape[0])) return {1, shape[0]};

    const auto name = [](int fixed, int most) -> std::string {
        if (fixed != Eigen::Dynamic) return std::to_string(fixed);
        return most != Eigen::Dynamic ? "at most " + std::to_string(most) : "any";
    };
    throw_eigen_mismatch(shape, name(Plain::RowsAtCompileTime, Plain::MaxRowsAtCompileTime) +
                                    " x " +
                                    name(Plain::ColsAtCompileTime, Plain::MaxColsAtCompileTime));
}

// In these two the shapes match, and are not empty.

template <class T, std::size_t N, class Dense>
void write_from_eigen(array<T, N>& target, const Dense& source) {
    if constexpr (eigen_has_data<Dense>) {
        if (eigen_is_packed(source)) {
            if (eigen_is_row_major(source))
                return write_elements(*target.storage(), 0, source.size(), source.data());
            if constexpr (N == 2 && !Dense::IsRowMajor) {
                if (source.size() < eigen_device_transpose_size)
                    return write_from_eigen(target, eigen_buffer<Dense, Eigen::RowMajor>(source));
                array<T, 2> columns(target.context(), source.cols(), source.rows());
                write_from_eigen(columns, source.transpose());
                target = transpose(columns);
                return;
            }
        }
    }
    write_from_eigen(target, eigen_buffer<Dense>(source));
}

template <class T, std::size_t N, class Dense>
void read_to_eigen(const array<T, N>& source, Dense& target) {
    const auto read_through = [&](auto buffer) {
        buffer.resize(target.rows(), target.cols());
        read_to_eigen(source, buffer);
        target = buffer;
    };
    if constexpr (eigen_has_data<Dense>) {
        if (eigen_is_packed(target)) {
            if (eigen_is_row_major(target))
                return read_elements(*source.storage(), 0, target.size(), target.data());
            if constexpr (N == 2 && !Dense::IsRowMajor) {
                if (target.size() < eigen_device_transpose_size)
                    return read_through(eigen_buffer<Dense, Eigen::RowMajor>());
                const array<T, 2> columns = transpose(source);
                return read_elements(*columns.storage(), 0, target.size(), target.data());
            }
        }
    }
    read_through(eigen_buffer<Dense>());
}

template <class Operand, class Dense>
constexpr void require_eigen_scalar() {
    static_assert(
        std::is_same_v<value_type_of<Operand>, typename std::remove_cvref_t<Dense>::Scalar>,
        "the element types differ; use sn::cast<T>(x) or Eigen's m.cast<T>()");
}

template <class Operand>
inline constexpr bool is_whole_array =
    std::is_same_v<std::remove_cvref_t<Operand>, array_for<std::remove_cvref_t<Operand>>>;

}  // namespace detail

/// Fills an array or a view, which must have the shape of `source`.
template <assignable Target, eigen_dense Dense>
    requires vector_or_matrix<Target>
void from_eigen(Target&& target, const Dense& source) {
    detail::require_eigen_scalar<Target, Dense>();
    detail::require_eigen_match(target.extents(), source.rows(), source.cols());
    if (source.size() == 0) return;
    if constexpr (detail::is_whole_array<Target>) {
        detail::write_from_eigen(target, source);
    } else {
        const auto& tree = target.capture();
        array_for<std::remove_cvref_t<Target>> values(
            detail::context_for(detail::terms_of(tree).root()), target.shape());
        detail::write_from_eigen(values, source);
        target = values;
    }
}

/// A new array with the elements of `source`.
template <eigen_dense Dense>
array_for_eigen<Dense> from_eigen(const context& devices, const Dense& source) {
    array_for_eigen<Dense> result;
    if constexpr (Dense::IsVectorAtCompileTime)
        result = array_for_eigen<Dense>(devices, source.size());
    else
        result = array_for_eigen<Dense>(devices, source.rows(), source.cols());
    from_eigen(result, source);
    return result;
}

template <eigen_dense Dense>
array_for_eigen<Dense> from_eigen(const Dense& source) {
    return from_eigen(default_context(), source);
}

/// Reads into `target`. A matrix or an array is resized if its type allows; a block or a map must
/// have the shape already. If this throws, `target` is as it was.
template <vector_or_matrix Source, eigen_target Dense>
void to_eigen(const Source& source, Dense&& target) {
    using dense = std::remove_cvref_t<Dense>;
    detail::require_eigen_scalar<Source, Dense>();
    const detail::extents shape = source.extents();
    if constexpr (eigen_plain<dense>) {
        if (!detail::eigen_matches(shape, target.rows(), target.cols())) {
            const auto [rows, columns] = detail::eigen_size_for<dense>(shape);
            dense resized;
            resized.resize(rows, columns);
            to_eigen(source, resized);
            target = std::move(resized);
            return;
        }
    }
    detail::require_eigen_match(shape, target.rows(), target.cols());
    if (target.size() == 0) return;
    if constexpr (detail::is_whole_array<Source>)
        detail::read_to_eigen(source, target);
    else
        detail::read_to_eigen(eval(source), target);
}

/// A new object of that type, as in `to_eigen<Eigen::Matrix3f>(x)`.
template <eigen_plain Plain, vector_or_matrix Source>
Plain to_eigen(const Source& source) {
    Plain result;
    to_eigen(source, result);
    return result;
}

template <vector_or_matrix Source>
eigen_for<Source> to_eigen(const Source& source) {
    return to_eigen<eigen_for<Source>>(source);
}

}  // namespace sinter
