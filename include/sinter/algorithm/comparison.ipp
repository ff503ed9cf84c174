#include <sinter/algorithm/comparison.hpp>

#include <fmt/format.h>

#include <sinter/codegen/text.hpp>

namespace sinter::detail {
namespace {

/// Rounding keeps the order unless it makes a tie, and then the floating one is a whole number.
std::string integer_against_floating(const member_text& integer, std::string_view relation,
                                     const member_text& floating) {
    const bool is_signed = is_signed_integer(integer.type);
    return fill(
        "(({F}){i} != {f} ? ({F}){i} {is} {f} : {f} >= {limit} ? 0 {is} 1"
        " : ({I}){i} {is} ({I}){f})",
        {{"F", lane_type{floating.type}.name()},
         {"I", is_signed ? "long" : "ulong"},
         {"limit", is_signed ? "0x1p63f" : "0x1p64f"},
         {"is", std::string(relation)},
         {"i", integer.text},
         {"f", floating.text}});
}

std::string exactly_less(const member_text& a, const member_text& b) {
    if (!is_floating(a.type) && is_floating(b.type)) return integer_against_floating(a, "<", b);
    if (is_floating(a.type) && !is_floating(b.type)) return integer_against_floating(b, ">", a);
    if (is_signed_integer(a.type) && is_unsigned_integer(b.type))
        return fmt::format("({0} < 0 || (ulong){0} < {1})", a.text, b.text);
    if (is_unsigned_integer(a.type) && is_signed_integer(b.type))
        return fmt::format("({1} > 0 && {0} < (ulong){1})", a.text, b.text);
    return fmt::format("({} < {})", a.text, b.text);
}

std::string member_precedes(const member_text& a, const member_text& b, bool is_descending) {
    std::string by_value = is_descending ? exactly_less(b, a) : exactly_less(a, b);
    if (!is_floating(b.type)) return by_value;
    const std::string is_number = is_floating(a.type) ? fmt::format("({0} == {0})", a.text) : "1";
    return fmt::format("({0} | ({1} & ({2} != {2})))", by_value, is_number, b.text);
}

}  // namespace

std::vector<member_text> members_in_source(element_type type, const std::string& name) {
    if (is_real(type)) return {{scalar_of(type), name}};
    std::vector<member_text> all;
    for (const component& part : record_of(type).parts) {
        // A struct holds a 16-bit float as its bits.
        std::string text = name + part.path;
        if (part.type == element_type::float16)
            text = fmt::format("vload_half(0, (const half*)&{})", text);
        if (part.type == element_type::bfloat16)
            text = fmt::format("as_float((uint){} << 16)", text);
        for (member_text& next : members_in_source(part.type, text)) all.push_back(std::move(next));
    }
    return all;
}

std::uint32_t precedes_function(element_type a, element_type b, bool is_descending) {
    const std::vector<member_text> left = members_in_source(a, "a");
    const std::vector<member_text> right = members_in_source(b, "b");
    std::string body;
    for (std::size_t k = 0; k + 1 < left.size(); ++k)
        body += fmt::format("if ({}) return true;\n    if ({}) return false;\n    ",
                            member_precedes(left[k], right[k], is_descending),
                            member_precedes(right[k], left[k], is_descending));
    body += fmt::format("return {};", member_precedes(left.back(), right.back(), is_descending));
    return library_function("precedes", element_type::boolean, {{"a", a}, {"b", b}}, body);
}

}  // namespace sinter::detail
