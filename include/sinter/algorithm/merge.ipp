#include <sinter/algorithm/merge.hpp>

#include <sinter/codegen/text.hpp>

namespace sinter::detail {

std::uint32_t merge_plan_function(element_type type, bool is_descending) {
    constexpr std::string_view body = R"(const user_index start = first;
    user_index low = max(start - a.size, (user_index)0), high = min(start, b.size);
    while (low < high) {
        const user_index middle = low + ((high - low) >> 1);
        if (precedes(b[middle], a[start - middle - 1])) low = middle + 1;
        else high = middle;
    }
    user_index i = start - low, j = low;
    int bits = 0;
    for (int k = 0; k < {tile} && j < b.size; ++k) {
        const int takes_b = i >= a.size || precedes(b[j], a[i]);
        bits |= takes_b << k;
        i += 1 - takes_b;
        j += takes_b;
    }
    return ((long)low << {tile}) | bits;)";
    return library_function("merge_plan", element_type::int64,
                            {{"first", element_type::int64}, {"a", type, true}, {"b", type, true}},
                            fill(body, {{"tile", std::to_string(merge_tile)}}),
                            {{"precedes", precedes_function(type, type, is_descending)}});
}

std::uint32_t merge_source_function() {
    constexpr std::string_view body = R"(const long plan = plans[(ulong)position / {tile}];
    const int bit = 1 << ((ulong)position % {tile});
    const long from_b = (plan >> {tile}) + popcount((int)plan & (bit - 1));
    return plan & bit ? size_of_a + from_b : position - from_b;)";
    static const std::uint32_t number =
        library_function("merge_source", element_type::int64,
                         {{"position", element_type::int64},
                          {"size_of_a", element_type::int64},
                          {"plans", element_type::int64, true}},
                         fill(body, {{"tile", std::to_string(merge_tile)}}));
    return number;
}

}  // namespace sinter::detail
