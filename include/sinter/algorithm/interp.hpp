#pragma once

#include <sinter/algorithm/library_function.hpp>
#include <sinter/algorithm/reduce.hpp>

namespace sinter {

namespace detail {

/// `value (x, xp[], fp[], has_ends, left, right)`
std::uint32_t interp_function(element_type coordinate, element_type value);

/// Throws `shape_error` unless there are points, and a value for each.
void require_interp_points(const extents& xp, const extents& fp);

template <class X, class Points, class Values, class Left, class Right>
auto interpolated(const X& x, const Points& xp, const Values& fp, bool has_ends, const Left& left,
                  const Right& right) {
    static_assert(
        is_real(type_of<X>) && is_real(type_of<Points>) && Points::rank == 1 && Values::rank == 1,
        "interp takes real positions, a vector of real points and a vector of values");
    using coordinate = real_type_of<decltype(x - xp)>;
    using value = value_type_of<decltype(cast<coordinate>(xp) * fp)>;
    require_interp_points(xp.extents(), fp.extents());
    static const std::uint32_t number =
        interp_function(runtime_type<coordinate>(), runtime_type<value>());
    return call_library < value,
           single_value<X> && single_value<Left> &&
               single_value < Right >> (number, as_argument<coordinate>(x),
                                        as_table<coordinate>(xp), as_table<value>(fp), has_ends,
                                        as_argument<value>(left), as_argument<value>(right));
}

}  // namespace detail

/// NumPy's: the broken line through the points `(xp, fp)`, at each `x`. `xp` must not decrease.
/// Beyond the ends it gives the first or the last of `fp`. It is lazy, or a `scalar` for one `x`.
template <operand X, shaped_operand Points, shaped_operand Values>
auto interp(const X& x, const Points& xp, const Values& fp) {
    return detail::interpolated(x, xp, fp, false, 0, 0);
}

/// Gives `left` before the first point, and `right` after the last.
template <operand X, shaped_operand Points, shaped_operand Values, operand Left, operand Right>
auto interp(const X& x, const Points& xp, const Values& fp, const Left& left, const Right& right) {
    return detail::interpolated(x, xp, fp, true, left, right);
}

}  // namespace sinter
