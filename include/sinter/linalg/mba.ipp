#include <sinter/linalg/mba.hpp>

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <limits>

#include <sinter/base/error.hpp>
#include <sinter/codegen/text.hpp>
#include <sinter/codegen/user_source.hpp>

namespace sinter::detail {
namespace {

struct mba_axis {
    double start;
    double width;
    std::size_t cells = 1;

    std::size_t knots() const { return cells + 3; }
    /// An axis on which all points agree is never divided.
    mba_axis halved() const { return {start, width, width > 0 ? 2 * cells : cells}; }
};

using mba_axes = std::vector<mba_axis>;

std::size_t mba_lattice_size(std::span<const mba_axis> axes) {
    std::size_t size = 1;
    for (const mba_axis& axis : axes) size *= axis.knots();
    return size;
}

/// How many levels fit in so many coefficients; at least one.
int mba_levels_within(mba_axes axes, std::size_t coefficients) {
    int levels = 0;
    for (std::size_t last = 0; mba_lattice_size(axes) <= coefficients; ++levels) {
        if (std::exchange(last, mba_lattice_size(axes)) == mba_lattice_size(axes)) break;
        for (mba_axis& axis : axes) axis = axis.halved();
    }
    return std::max(levels, 1);
}

int most_mba_levels(const mba_axes& axes, std::size_t points, std::optional<int> wanted) {
    // Points that coincide but differ in value would otherwise always reach the limit.
    if (!wanted)
        return mba_levels_within(axes,
                                 std::clamp<std::size_t>(64 * points, 1 << 19, mba_lattice_limit));
    const int possible = mba_levels_within(axes, mba_lattice_limit);
    const bool is_one_place = std::ranges::all_of(axes, [](auto axis) { return axis.width == 0; });
    if (*wanted < 1 || (*wanted > possible && !is_one_place))
        throw range_error(
            fmt::format("this mba cannot have {} levels; ask for 1 to {}, which keeps its lattice "
                        "within {} coefficients",
                        *wanted, possible, mba_lattice_limit));
    return std::min(*wanted, possible);
}

mba_axes mba_bounds(std::size_t dimensions, std::span<const double> coordinates,
                    const mba_options& options, double largest) {
    for (const std::vector<double>* corner : {&options.lower, &options.upper})
        if (!corner->empty() && corner->size() != dimensions)
            throw shape_error(fmt::format("a corner of this mba needs {} coordinates, and has {}",
                                          dimensions, corner->size()));
    const bool is_float = largest == std::numeric_limits<float>::max();
    const auto bound = [&](const std::vector<double>& corner, std::size_t axis, double otherwise) {
        if (corner.empty()) return otherwise;
        return is_float ? double{static_cast<float>(corner[axis])} : corner[axis];
    };
    mba_axes axes;
    for (std::size_t axis = 0; axis != dimensions; ++axis) {
        double least = coordinates[axis];
        double most = least;
        for (std::size_t i = axis; i < coordinates.size(); i += dimensions) {
            least = std::min(least, coordinates[i]);
            most = std::max(most, coordinates[i]);
        }
        const double lower = bound(options.lower, axis, least);
        const double upper = bound(options.upper, axis, most);
        if (!(lower <= least && most <= upper && upper - lower <= largest))
            throw range_error(
                fmt::format("the points of this mba reach from {} to {} along axis {}, and its "
                            "bounds from {} to {}; "
                            "give bounds of finite width that hold every point",
                            least, most, axis, lower, upper));
        axes.push_back({lower, upper - lower});
    }
    return axes;
}

/// The 4^dimensions coefficients that bear on a point, and their weights.
class mba_neighbourhood {
public:
    struct member {
        std::size_t place;
        double weight;
    };

    std::span<const member> around(const mba_axes& axes, const double* point) {
        members_.resize(std::size_t{1} << 2 * axes.size());
        members_[0] = {0, 1};
        std::size_t count = 1;
        for (const mba_axis& axis : axes) {
            const auto cells = static_cast<double>(axis.cells);
            const double u = axis.width > 0 ? (*point - axis.start) / axis.width * cells : 0;
            const double cell = std::min(std::floor(u), cells - 1);
            const double t = u - cell;
            const double s = 1 - t;
            const std::array basis{s * s * s / 6, (t * t * (3 * t - 6) + 4) / 6,
                                   (s * s * (3 * s - 6) + 4) / 6, t * t * t / 6};
            for (std::size_t i = count; i-- != 0;) {
                const auto [place, weight] = members_[i];
                const std::size_t first = place * axis.knots() + static_cast<std::size_t>(cell);
                for (std::size_t k = 0; k != 4; ++k)
                    members_[4 * i + k] = {first + k, weight * basis[k]};
            }
            count *= 4;
            ++point;
        }
        return members_;
    }

private:
    std::vector<member> members_;
};

/// Adds one level's approximation of the residuals to the lattice, and takes it from them.
void add_mba_level(const mba_axes& axes, std::span<const double> coordinates,
                   std::vector<double>& residuals, std::vector<double>& lattice) {
    std::vector<double> level(lattice.size());
    std::vector<double> claims(lattice.size());
    mba_neighbourhood near;
    for (std::size_t i = 0; i != residuals.size(); ++i) {
        const auto members = near.around(axes, &coordinates[i * axes.size()]);
        double squares = 0;
        for (const auto& each : members) squares += each.weight * each.weight;
        // Each point proposes the least coefficients that would meet it; those are then averaged.
        const double share = residuals[i] / squares;
        for (const auto [place, weight] : members) {
            level[place] += weight * weight * weight * share;
            claims[place] += weight * weight;
        }
    }
    for (std::size_t place = 0; place != lattice.size(); ++place) {
        if (claims[place] > 0) level[place] /= claims[place];
        lattice[place] += level[place];
    }
    for (std::size_t i = 0; i != residuals.size(); ++i)
        for (const auto [place, weight] : near.around(axes, &coordinates[i * axes.size()]))
            residuals[i] -= weight * level[place];
}

/// The same function on cells of half the size.
void refine_mba(mba_axes& axes, std::vector<double>& lattice) {
    for (std::size_t which = 0; which != axes.size(); ++which) {
        const std::size_t old_knots = axes[which].knots();
        axes[which] = axes[which].halved();
        const std::size_t knots = axes[which].knots();
        if (knots == old_knots) continue;
        const std::size_t step = mba_lattice_size(std::span(axes).subspan(which + 1));
        std::vector<double> finer(mba_lattice_size(axes));
        for (std::size_t line = 0; line != finer.size() / step; ++line) {
            const std::size_t k = line % knots;
            const double* old = &lattice[(line / knots * old_knots + k / 2) * step];
            for (std::size_t i = 0; i != step; ++i)
                finer[line * step + i] = k % 2 == 0
                                             ? (old[i] + old[i + step]) / 2
                                             : (old[i] + 6 * old[i + step] + old[i + 2 * step]) / 8;
        }
        lattice = std::move(finer);
    }
}

void require_mba_data(std::size_t dimensions, std::span<const double> coordinates,
                      std::span<const double> values) {
    if (values.empty() || coordinates.size() != values.size() * dimensions)
        throw shape_error(fmt::format(
            "an mba needs at least one point and a value for each, but has {} points and {} values",
            coordinates.size() / dimensions, values.size()));
    for (std::size_t i = 0; i != coordinates.size(); ++i)
        if (!std::isfinite(coordinates[i]) || !std::isfinite(values[i / dimensions]))
            throw range_error(fmt::format(
                "point {} of this mba has a coordinate or value that is not finite; leave it out",
                i / dimensions));
}

}  // namespace

mba_fit fit_mba(element_type type, std::size_t dimensions, std::span<const double> coordinates,
                std::vector<double> values, const mba_options& options) {
    require_mba_data(dimensions, coordinates, values);
    if (!(options.tolerance >= 0))
        throw range_error(
            fmt::format("the tolerance of an mba must be 0 or more, not {}", options.tolerance));
    const double largest = needs_double(type) ? std::numeric_limits<double>::max()
                                              : double{std::numeric_limits<float>::max()};
    mba_axes axes = mba_bounds(dimensions, coordinates, options, largest);
    const int most_levels = most_mba_levels(axes, values.size(), options.levels);

    // Starting from the mean makes the fit the same wherever the values have their zero.
    const auto [least, most] = std::ranges::minmax(values);
    double mean = least;
    for (const double value : values) mean += (value - least) / static_cast<double>(values.size());
    for (double& value : values) value -= mean;
    std::vector<double> lattice(mba_lattice_size(axes), mean);

    mba_fit fit;
    while (true) {
        add_mba_level(axes, coordinates, values, lattice);
        fit.residual = 0;
        for (const double left : values) fit.residual = std::max(fit.residual, std::abs(left));
        if (++fit.levels == most_levels || fit.residual <= options.tolerance * (most - least))
            break;
        refine_mba(axes, lattice);
    }
    if (!std::ranges::all_of(lattice, [&](double each) { return std::abs(each) <= largest; }))
        throw range_error("the values of this mba are too large for its type; scale them down");

    for (const mba_axis& axis : axes)
        fit.table.insert(fit.table.end(),
                         {axis.start, axis.width, static_cast<double>(axis.cells)});
    fit.table.insert(fit.table.end(), lattice.begin(), lattice.end());
    return fit;
}

std::uint32_t mba_function(element_type type, std::size_t dimensions) {
    constexpr std::string_view locate = R"(if (x{A} != x{A}) return x{A};
    const {T} width{A} = table[3 * {A} + 1], cells{A} = table[3 * {A} + 2];
    const {T} u{A} = width{A} > 0 ? fmin(fmax(x{A} - table[3 * {A}], ({T})0), width{A}) / width{A} * cells{A} : 0;
    const {T} cell{A} = fmin(floor(u{A}), cells{A} - 1), t{A} = u{A} - cell{A}, s{A} = 1 - t{A};
    const {T} basis{A}[4] = {s{A} * s{A} * s{A} / 6, (t{A} * t{A} * (3 * t{A} - 6) + 4) / 6,
                             (s{A} * s{A} * (3 * s{A} - 6) + 4) / 6, t{A} * t{A} * t{A} / 6};
    )";
    const std::string name(value_type_name(type));
    std::vector<function_parameter> parameters{{"table", type, true}};
    std::string body;
    std::string loops;
    std::string place = "0";
    std::string weight;
    for (std::size_t axis = 0; axis != dimensions; ++axis) {
        parameters.push_back({fmt::format("x{}", axis), type});
        body += fill(locate, {{"A", std::to_string(axis)}, {"T", name}});
        loops += fmt::format("for (int k{0} = 0; k{0} < 4; ++k{0}) ", axis);
        place = fmt::format("({1}) * ((int)cells{0} + 3) + (int)cell{0} + k{0}", axis, place);
        weight += fmt::format("basis{0}[k{0}] * ", axis);
    }
    body += fmt::format("{} sum = 0;\n    {}sum += {}table[{} + {}];\n    return sum;", name, loops,
                        weight, 3 * dimensions, place);
    return library_function("mba", type, std::move(parameters), body);
}

}  // namespace sinter::detail
