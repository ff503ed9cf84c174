#include <sinter/codegen/user_source.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <sinter/base/c_text.hpp>
#include <sinter/base/error.hpp>
#include <sinter/codegen/records.hpp>
#include <sinter/codegen/text.hpp>

namespace sinter::detail {
namespace {

void require_identifier(std::string_view name) {
    if (!is_identifier(name))
        throw build_error(fmt::format(
            "\"{}\" cannot name a function or a parameter; use letters, digits and underscores",
            name));
}

std::string table_definition(element_type type) {
    std::string_view element = "((global const {stored}*)table.bytes)[i]";
    if (type == element_type::float16) element = "vload_half(i, (global const half*)table.bytes)";
    if (type == element_type::bfloat16)
        element = "as_float((uint)((global const ushort*)table.bytes)[i] << 16)";
    if (is_complex(type)) element = "vload2(i, (global const {scalar}*)table.bytes)";
    // A table always has a first element.
    return fill(
        fill(R"(typedef struct { global const uchar* bytes; user_index size; int* is_bad; } {table};
static inline {value} {table}_at({table} table, long i) {
    if ((ulong)i >= (ulong)table.size) *table.is_bad = -1, i = 0;
    return {element};
}
)",
             {{"element", std::string(element)}}),
        {{"table", table_type_name(type)},
         {"value", value_type_name(type)},
         {"stored", opencl_name(type, struct_names::unique)},
         {"scalar", is_complex(type) ? opencl_name(scalar_of(type)) : ""}});
}

/// Gives C++'s spellings their meaning, renames functions and structs, and checks each index.
class body_translator {
public:
    body_translator(user_function& defined, std::string_view body, const function_finder& find)
        : defined_(defined), tokens_(tokens_of(body)) {
        for (std::size_t k = 0; k != tokens_.size(); ++k)
            if (next_after(k) == "(" && is_name(k))
                if (const user_function* callee = find(tokens_[k])) add_callee(tokens_[k], *callee);
        for (const element_type type : structs_within(defined.types))
            types_.emplace(opencl_name(type), opencl_name(type, struct_names::unique));
        for (int bits = 8; bits <= 64; bits *= 2)
            for (const bool is_signed : {true, false})
                types_.emplace(
                    fmt::format("{}int{}_t", is_signed ? "" : "u", bits),
                    opencl_name(integer_type(static_cast<std::size_t>(bits / 8), is_signed)));
    }

    std::string text() {
        std::string result;
        for (std::size_t k = 0; k != tokens_.size(); ++k) result += translated(k);
        return result;
    }

private:
    std::string_view next_after(std::size_t k) const {
        const auto rest = std::span(tokens_).subspan(k + 1);
        const auto found = std::ranges::find_if_not(rest, is_blank_token);
        return found == rest.end() ? "" : *found;
    }

    std::string_view last_before(std::size_t k) const {
        while (k-- != 0)
            if (!is_blank_token(tokens_[k])) return tokens_[k];
        return "";
    }

    bool is_name(std::size_t k) const {
        return is_identifier(tokens_[k]) && last_before(k) != "." && last_before(k) != "->";
    }

    void add_callee(std::string_view name, const user_function& callee) {
        if (!callees_.emplace(name, callee.symbol).second) return;
        for (const std::string& needed : callee.definitions)
            if (std::ranges::count(defined_.definitions, needed) == 0)
                defined_.definitions.push_back(needed);
        defined_.types.insert(defined_.types.end(), callee.types.begin(), callee.types.end());
        defined_.has_loop = defined_.has_loop || callee.has_loop;
    }

    std::string translated(std::size_t k) {
        const std::string_view token = tokens_[k];
        if (token == "::" || next_after(k) == "::")
            return is_identifier(token) || token == "::" ? "" : std::string(token);
        if (token == "[") {
            are_tables_.push_back(std::exchange(is_table_next_, false));
            return are_tables_.back() ? ", (" : "[";
        }
        if (token == "]" && !are_tables_.empty()) {
            const bool is_table = are_tables_.back();
            are_tables_.pop_back();
            return is_table ? "))" : "]";
        }
        if (is_name(k)) return translated_name(k);
        return token[0] >= '0' && token[0] <= '9' ? with_one_l(token) : std::string(token);
    }

    // OpenCL's `long long` has 128 bits.
    static std::string with_one_l(std::string_view literal) {
        std::string result(literal);
        if (const auto at = result.find_first_of("lL"); at != result.find_last_of("lL"))
            result.erase(at, 1);
        return result;
    }

    std::string translated_name(std::size_t k) {
        std::string token(tokens_[k]);
        if (token == "long" && next_after(k) == "long") return "";
        if (token == "for" || token == "while" || token == "goto") defined_.has_loop = true;
        const auto parameter =
            std::ranges::find(defined_.parameters, token, &function_parameter::name);
        if (parameter != defined_.parameters.end()) {
            is_table_next_ = parameter->is_table && next_after(k) == "[";
            return is_table_next_ ? table_type_name(parameter->type) + "_at(" + token : token;
        }
        const auto& names = next_after(k) == "(" && callees_.contains(token) ? callees_ : types_;
        return names.contains(token) ? names.at(token) : token;
    }

    user_function& defined_;
    std::vector<std::string_view> tokens_;
    std::map<std::string, std::string> callees_;
    std::map<std::string, std::string> types_;
    std::vector<bool> are_tables_;  ///< For each open bracket.
    bool is_table_next_ = false;
};

}  // namespace

std::string value_type_name(element_type type) {
    if (type == element_type::boolean) return "bool";
    return opencl_name(is_short_float(type) ? element_type::float32 : type, struct_names::unique);
}

std::string table_type_name(element_type type) {
    return unique_name("table", to_string(type) + opencl_name(type, struct_names::unique));
}

user_function translate_function(std::string_view name, element_type result,
                                 std::vector<function_parameter> parameters, std::string_view body,
                                 const function_finder& find) {
    require_identifier(name);
    user_function defined{{}, result, std::move(parameters), {}, {result}};
    std::vector<std::string> declared;
    for (const function_parameter& next : defined.parameters) {
        require_identifier(next.name);
        declared.push_back((next.is_table ? table_type_name : value_type_name)(next.type) + " " +
                           next.name);
        defined.types.push_back(next.type);
        if (next.is_table) defined.definitions.push_back(table_definition(next.type));
    }
    const std::string rest = fmt::format("({}) {{\n    {}\n}}\n", fmt::join(declared, ", "),
                                         body_translator(defined, body, find).text());
    defined.symbol = unique_name(name, value_type_name(result) + rest);
    defined.definitions.push_back(
        fmt::format("static inline {} {}{}", value_type_name(result), defined.symbol, rest));
    return defined;
}

}  // namespace sinter::detail
