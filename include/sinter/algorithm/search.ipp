#include <sinter/algorithm/search.hpp>

#include <fmt/format.h>

#include <sinter/algorithm/comparison.hpp>

namespace sinter::detail {
namespace {

std::uint32_t element_equality(element_type type) {
    const std::vector<member_text> left = members_in_source(type, "a");
    const std::vector<member_text> right = members_in_source(type, "b");
    std::vector<std::string> tests;
    for (std::size_t k = 0; k != left.size(); ++k)
        tests.push_back(fmt::format("{} == {}", left[k].text, right[k].text));
    return library_function("are_equal", element_type::boolean, {{"a", type}, {"b", type}},
                            fmt::format("return {};", fmt::join(tests, " && ")));
}

/// Equal elements get one hash: adding 0 takes -0 to +0.
std::uint32_t element_hash(element_type type) {
    std::string body = "ulong hash = 0;\n";
    for (const member_text& next : members_in_source(type, "a")) {
        const std::string bits =
            is_floating(next.type)
                ? fmt::format("as_{}({} + 0)", size_of(next.type) == 4 ? "uint" : "ulong",
                              next.text)
                : next.text;
        body += fmt::format("    hash = hash * 0xD6E8FEB86659FD93UL + {};\n", bits);
    }
    return library_function("hash_of", element_type::uint64, {{"a", type}},
                            body + "    return hash ^ (hash >> 32);");
}

}  // namespace

// Karp and Rabin's method: only a window with the pattern's hash is compared. A work-item takes as
// many starts as the pattern is long, so the work is linear even if the text repeats itself.
std::uint32_t search_function(element_type type) {
    constexpr std::string_view body = R"(const ulong base = 0x9E3779B97F4A7C15UL;
    const user_index length = pattern.size, last = min(first + starts - 1, (long)text.size - length);
    user_index at = first;
    ulong wanted = 0, seen = 0, power = 1;
    for (user_index k = 0; at < last && k < length; ++k) {
        wanted = wanted * base + hash_of(pattern[k]);
        seen = seen * base + hash_of(text[at + k]);
        power *= base;
    }
    for (; at <= last; ++at) {
        user_index k = 0;
        while (seen == wanted && k < length && are_equal(text[at + k], pattern[k])) ++k;
        if (k == length) return at;
        if (at < last) seen = seen * base + hash_of(text[at + length]) - power * hash_of(text[at]);
    }
    return text.size;)";
    return library_function(
        "search", element_type::int64,
        {{"first", element_type::int64},
         {"starts", element_type::int64},
         {"text", type, true},
         {"pattern", type, true}},
        body, {{"are_equal", element_equality(type)}, {"hash_of", element_hash(type)}});
}

}  // namespace sinter::detail
