#include <sinter/algorithm/searchsorted.hpp>

#include <sinter/codegen/text.hpp>

namespace sinter::detail {

std::uint32_t bound_function(element_type value, element_type sorted, side end,
                             bool is_descending) {
    // The steps depend only on the size, so work-items stay together and no branch is guessed.
    constexpr std::string_view body = R"(user_index low = 0;
    for (user_index count = sorted.size; count > 0; count >>= 1)
        low += {is_passed} ? count - (count >> 1) : 0;
    return low;)";
    const bool is_left = end == side::left;
    return library_function(
        is_left ? "lower_bound" : "upper_bound", element_type::int64,
        {{"value", value}, {"sorted", sorted, true}},
        fill(body, {{"is_passed", is_left ? "precedes(sorted[low + (count >> 1)], value)"
                                          : "!precedes(value, sorted[low + (count >> 1)])"}}),
        {{"precedes", is_left ? precedes_function(sorted, value, is_descending)
                              : precedes_function(value, sorted, is_descending)}});
}

}  // namespace sinter::detail
