#include <sinter/algorithm/interp.hpp>

#include <fmt/format.h>

#include <sinter/algorithm/searchsorted.hpp>
#include <sinter/base/error.hpp>
#include <sinter/codegen/text.hpp>
#include <sinter/codegen/user_source.hpp>

namespace sinter::detail {

std::uint32_t interp_function(element_type coordinate, element_type value) {
    // An infinite value makes NaN of the line from its own end, but not of that from the other.
    constexpr std::string_view body = R"(if (x != x) return ({Y})(NAN);
    const user_index next = upper_bound(x, xp);
    if (next == 0) return has_ends ? left : fp[0];
    const {S} x0 = xp[next - 1];
    const {Y} y0 = fp[next - 1];
    if (x == x0) return y0;
    if (next == xp.size) return has_ends ? right : y0;
    const {S} x1 = xp[next];
    const {Y} y1 = fp[next], slope = (y1 - y0) / (x1 - x0);
    {Y} y = slope * (x - x0) + y0;
    y = y == y ? y : slope * (x - x1) + y1;
    return y != y && y0 == y1 ? y0 : y;)";
    return library_function(
        "interp", value,
        {{"x", coordinate},
         {"xp", coordinate, true},
         {"fp", value, true},
         {"has_ends", element_type::boolean},
         {"left", value},
         {"right", value}},
        fill(body, {{"Y", value_type_name(value)}, {"S", value_type_name(scalar_of(value))}}),
        {{"upper_bound", bound_function(coordinate, coordinate, side::right, false)}});
}

void require_interp_points(const extents& xp, const extents& fp) {
    if (xp != fp || xp.size() == 0)
        throw shape_error(fmt::format(
            "interp needs at least one point and a value for each, but the points have shape {} "
            "and the values {}",
            to_string(xp), to_string(fp)));
}

}  // namespace sinter::detail
