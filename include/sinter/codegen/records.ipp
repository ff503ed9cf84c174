#include <sinter/codegen/records.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <sinter/base/c_text.hpp>
#include <sinter/base/record.hpp>
#include <sinter/codegen/text.hpp>

namespace sinter::detail {
namespace {

/// The name without its scopes and its template arguments.
std::string unqualified(std::string_view name) {
    const std::vector<std::string_view> tokens = tokens_of(name.substr(0, name.find('<')));
    return std::string(*std::find_if(tokens.rbegin(), tokens.rend(), is_identifier));
}

std::string members_of(const record_layout& whole, struct_names names) {
    std::string text;
    for (const struct_member& next : whole.members) {
        // OpenCL has no member of type `half`, and aligns a pair more strictly than C++ does.
        text +=
            fmt::format("    {} {}{}{};\n",
                        is_short_float(next.type) ? "ushort" : opencl_name(next.type, names),
                        next.name, next.count == 0 ? "" : fmt::format("[{}]", next.count),
                        is_complex(next.type) ? fmt::format(" __attribute__((packed, aligned({})))",
                                                            record_of(next.type).alignment)
                                              : "");
    }
    return text;
}

void collect_structs(element_type type, std::vector<element_type>& found) {
    if (!is_structure(type) || std::ranges::count(found, type) != 0) return;
    for (const struct_member& next : record_of(type).members) collect_structs(next.type, found);
    found.push_back(type);
}

}  // namespace

std::string opencl_name(element_type type, struct_names names) {
    if (is_short_float(type)) return type == element_type::float16 ? "half" : "ushort";
    if (!is_structure(type)) return lane_type{scalar_of(type), lanes_of(type)}.stored().name();
    const record_layout& whole = record_of(type);
    if (names == struct_names::own) return unqualified(whole.name);
    std::string identity = whole.name + members_of(whole, names) + fmt::to_string(whole.alignment);
    for (const struct_member& next : whole.members) identity += record_of(next.type).name;
    return unique_name(unqualified(whole.name), identity);
}

std::vector<element_type> structs_within(std::span<const element_type> types) {
    std::vector<element_type> found;
    for (const element_type type : types) collect_structs(type, found);
    return found;
}

std::string opencl_definitions(std::span<const element_type> types, struct_names names) {
    std::string text;
    for (const element_type type : structs_within(types)) {
        const record_layout& whole = record_of(type);
        const std::string name = opencl_name(type, names);
        // Clang warns of `&&` between constants.
        std::string is_same = fmt::format("(sizeof({}) == {})", name, whole.size);
        for (const struct_member& next : whole.members)
            is_same += fmt::format("\n    & (__builtin_offsetof({}, {}) == {})", name, next.name,
                                   next.offset);
        text += fmt::format(
            "typedef struct __attribute__((aligned({}))) {} {{\n{}}} {};\n"
            "typedef char {}_has_the_layout_of_the_host[({}) ? 1 : -1];\n",
            whole.alignment, name, members_of(whole, names), name, name, is_same);
    }
    return text;
}

}  // namespace sinter::detail
