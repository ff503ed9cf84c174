#include <sinter/codegen/text.hpp>

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>

namespace sinter::detail {

std::string lane_type::name() const {
    static constexpr std::array<std::string_view, 11> names{"int",    "char",  "uchar", "short",
                                                            "ushort", "int",   "uint",  "long",
                                                            "ulong",  "float", "double"};
    const std::string_view base = names.at(static_cast<std::size_t>(element));
    return lanes == 1 ? std::string(base) : fmt::format("{}{}", base, lanes);
}

lane_type lane_type::stored() const {
    return element == element_type::boolean || !is_plain(element) ? with(element_type::uint8)
                                                                  : *this;
}

std::string fill(std::string_view text, substitutions values) {
    std::string result;
    for (std::size_t open = text.find('{'); open != text.npos; open = text.find('{')) {
        const std::string_view name = text.substr(open + 1, text.find('}', open) - open - 1);
        const auto* match = std::ranges::find(values, name, &substitutions::value_type::first);
        const bool found = match != values.end();
        result.append(text.substr(0, open)).append(found ? match->second : "{");
        text.remove_prefix(open + (found ? name.size() + 2 : 1));
    }
    return result.append(text);
}

namespace {

std::string expand_lanes(std::string text, std::size_t lanes) {
    constexpr std::string_view opening = "{each ";
    for (auto at = text.find(opening); at != text.npos; at = text.find(opening, at)) {
        const std::size_t length = text.find('}', at) + 1 - at;
        const std::string pattern = text.substr(at + opening.size(), length - opening.size() - 1);
        std::string list;
        for (std::size_t lane = 0; lane != lanes; ++lane) {
            std::string item = pattern;
            std::ranges::replace(item, '#', lane_suffix(lane).back());
            list += (lane == 0 ? "" : ", ") + item;
        }
        text.replace(at, length, list);
    }
    return text;
}

}  // namespace

std::string fill(std::string_view text, lane_type type) {
    const std::size_t bytes = type.element == element_type::boolean ? 4 : size_of(type.element);
    return fill(expand_lanes(std::string(text), type.lanes),
                {{"T", type.name()},
                 {"S", type.scalar().name()},
                 {"U", type.with(integer_type(bytes, false)).name()},
                 {"M", type.with(integer_type(bytes, true)).name()},
                 {"L", type.with(element_type::uint64).name()},
                 {"W", fmt::to_string(type.lanes)}});
}

std::string literal(number value) {
    const std::string type = lane_type{value.type}.name();
    if (value.type == element_type::boolean) return value.bits != 0 ? "(-1)" : "0";
    if (!is_floating(value.type))
        return fmt::format("(({}){}{})", type, value.bits, size_of(value.type) == 8 ? "ul" : "u");
    const auto real = convert(value, element_type::float64).as<double>();
    if (std::isnan(real)) return fmt::format("(({})NAN)", type);
    if (std::isinf(real)) return fmt::format("(({}){}INFINITY)", type, real < 0 ? "-" : "");
    return fmt::format("({:a}{})", real, value.type == element_type::float32 ? "f" : "");
}

std::string lane_suffix(std::size_t lane) { return fmt::format(".s{:x}", lane); }

std::string lane_numbers(lane_type type) {
    std::string list = "0";
    for (std::size_t lane = 1; lane != type.lanes; ++lane) list += fmt::format(", {}", lane);
    return fmt::format("({})({})", type.name(), list);
}

std::string unique_name(std::string_view name, const std::string& identity) {
    return fmt::format("user_{}_{:x}", name, std::hash<std::string>{}(identity));
}

void code_block::add(std::string_view lines) {
    while (!lines.empty()) {
        std::string_view line = lines.substr(0, lines.find('\n'));
        lines.remove_prefix(std::min(lines.size(), line.size() + 1));
        line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ')));
        if (line.empty()) continue;
        if (line.starts_with('}')) --depth_;
        text_.append(4 * depth_, ' ').append(line).push_back('\n');
        if (line.ends_with('{')) ++depth_;
    }
}

}  // namespace sinter::detail
