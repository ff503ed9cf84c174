#pragma once

// Scattered-data interpolation by multilevel B-splines (Lee, Wolberg and Shin, 1997).

#include <optional>
#include <ranges>

#include <sinter/algorithm/library_function.hpp>
#include <sinter/expr/array.hpp>

namespace sinter {

/// The most coefficients that the lattice of an `mba` may have.
inline constexpr std::size_t mba_lattice_limit = std::size_t{1} << 24;

struct mba_options {
    /// The corners of the box that the lattice covers. If empty, those of the points.
    std::vector<double> lower = {};
    std::vector<double> upper = {};
    /// The most levels. Level `k`, counted from 0, has `2^k` cells along each axis.
    std::optional<int> levels = {};
    /// No level is added once every error is within this fraction of the range of the values.
    double tolerance = 1e-6;
};

namespace detail {

struct mba_fit {
    /// For each axis its start, width and cells; then the coefficients in row-major order.
    std::vector<double> table;
    int levels = 0;
    double residual = 0;
};

/// `coordinates` holds one point after another.
mba_fit fit_mba(element_type type, std::size_t dimensions, std::span<const double> coordinates,
                std::vector<double> values, const mba_options& options);

/// `value (table[], x0, x1, ...)`
std::uint32_t mba_function(element_type type, std::size_t dimensions);

/// A `std::array` of that many numbers, or in one dimension a number.
template <class Point, std::size_t Dimensions>
concept mba_point = (Dimensions == 1 && std::is_arithmetic_v<Point>) ||
                    std::same_as<Point, std::array<typename Point::value_type, Dimensions>>;

}  // namespace detail

/// A smooth function through scattered points. It is fitted on the host and evaluated on devices.
template <class T, std::size_t Dimensions>
    requires((std::same_as<T, float> || std::same_as<T, double>) && Dimensions >= 1 &&
             Dimensions <= 6)
class mba {
public:
    /// Throws `shape_error` unless there are points and a value for each, and `range_error` for a
    /// number that is not finite, a point outside the bounds, or a bad option.
    template <std::ranges::input_range Points, host_range Values>
        requires detail::mba_point<std::ranges::range_value_t<Points>, Dimensions>
    mba(const sinter::context& devices, const Points& points, const Values& values,
        const mba_options& options = {})
        : table_(devices) {
        std::vector<double> coordinates;
        for (const auto& point : points) {
            if constexpr (std::is_arithmetic_v<std::ranges::range_value_t<Points>>)
                coordinates.push_back(rounded(point));
            else
                for (const auto coordinate : point) coordinates.push_back(rounded(coordinate));
        }
        std::vector<double> heights;
        heights.reserve(std::ranges::size(values));
        for (const auto value : values) heights.push_back(rounded(value));

        const detail::mba_fit fit = detail::fit_mba(detail::runtime_type<T>(), Dimensions,
                                                    coordinates, std::move(heights), options);
        table_.from_host(fit.table);
        levels_ = fit.levels;
        residual_ = fit.residual;
    }

    template <std::ranges::input_range Points, host_range Values>
        requires detail::mba_point<std::ranges::range_value_t<Points>, Dimensions>
    mba(const Points& points, const Values& values, const mba_options& options = {})
        : mba(default_context(), points, values, options) {}

    /// Lazy, or a `scalar` for single values. Beyond the bounds it has the value of the nearest
    /// place within them, and a NaN coordinate gives NaN.
    template <operand... Coordinates>
        requires(sizeof...(Coordinates) == Dimensions)
    auto operator()(const Coordinates&... coordinates) const {
        static const std::uint32_t number =
            detail::mba_function(detail::runtime_type<T>(), Dimensions);
        constexpr bool is_one_value = (single_value<Coordinates> && ...);
        return detail::call_library<T, is_one_value>(number, detail::as_table<T>(table_),
                                                     detail::as_argument<T>(coordinates)...);
    }

    int levels() const { return levels_; }

    /// The largest error at the points, before rounding to `T`.
    double residual() const { return residual_; }

    sinter::context context() const { return table_.context(); }

private:
    /// As a device will see it.
    template <class Number>
    static double rounded(Number value) {
        return static_cast<T>(value);
    }

    vector<T> table_;
    int levels_ = 0;
    double residual_ = 0;
};

}  // namespace sinter
