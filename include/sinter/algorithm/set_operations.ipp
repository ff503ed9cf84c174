#include <sinter/algorithm/set_operations.hpp>

#include <sinter/algorithm/searchsorted.hpp>

namespace sinter::detail {

std::uint32_t partner_function(element_type type, bool is_descending) {
    // The `max` keeps the index in range if the input is not sorted.
    constexpr std::string_view body = R"(long partner = lower_bound(a[position], b);
    if (position > 0 && !precedes(a[position - 1], a[position]))
        partner += max(position - lower_bound(a[position], a), 0L);
    return partner < b.size && !precedes(a[position], b[partner]);)";
    return library_function(
        "has_partner", element_type::boolean,
        {{"position", element_type::int64}, {"a", type, true}, {"b", type, true}}, body,
        {{"precedes", precedes_function(type, type, is_descending)},
         {"lower_bound", bound_function(type, type, side::left, is_descending)}});
}

}  // namespace sinter::detail
