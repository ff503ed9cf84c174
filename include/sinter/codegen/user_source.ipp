#include <sinter/codegen/user_source.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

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
    // NVIDIA's compiler drops the checks from a loop up to the size only if they are signed, no
    // wider than the loop's counter, and kept apart by their different effects.
    return fill(
        fill(R"(typedef struct { global const uchar* bytes; user_index size; int* is_bad; } {table};
static inline {value} {table}_at({table} table, long wanted) {
    const user_index i = wanted;
    const {value} none = {zero};
    if (i != wanted) return *table.is_bad = -3, none;
    if (i < 0) return *table.is_bad = -1, none;
    if (i >= table.size) return *table.is_bad = -2, none;
    return {element};
}
)",
             {{"element", std::string(element)}}),
        {{"table", table_type_name(type)},
         {"value", value_type_name(type)},
         {"zero", is_structure(type) ? "{0}" : "0"},
         {"stored", opencl_name(type, struct_names::unique)},
         {"scalar", is_complex(type) ? opencl_name(scalar_of(type)) : ""}});
}

/// The `T` of `const T*`, if it is one word that OpenCL C lacks; otherwise nothing.
std::string_view alias_in(std::string_view spelling) {
    constexpr auto own = std::to_array<std::string_view>(
        {"bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "half"});
    std::vector<std::string_view> words = tokens_of(spelling);
    std::erase_if(words, [](std::string_view word) {
        return is_blank_token(word) || word == "const" || word == "*" || word == "&";
    });
    return words.size() == 1 && std::ranges::count(own, words[0]) == 0 ? words[0] : "";
}

/// Gives C++'s spellings their meaning, renames functions and structs, and checks each index.
class body_translator {
public:
    body_translator(user_function& defined, std::string_view body, const function_finder& find)
        : defined_(defined), tokens_(tokens_of(body)) {
        for (std::size_t k = 0; k != tokens_.size(); ++k)
            if (next_after(k) == "(" && is_name(k))
                if (const user_function* callee = find(qualified(k))) add_callee(k, *callee);
        for (const element_type type : structs_within(defined.types))
            types_.emplace(opencl_name(type), opencl_name(type, struct_names::unique));
        for (int bits = 8; bits <= 64; bits *= 2)
            for (const bool is_signed : {true, false})
                types_.emplace(
                    fmt::format("{}int{}_t", is_signed ? "" : "u", bits),
                    opencl_name(integer_type(static_cast<std::size_t>(bits / 8), is_signed)));
    }

    void add_alias(std::string_view spelling, element_type type) {
        if (const std::string_view alias = alias_in(spelling); !alias.empty())
            types_.insert_or_assign(std::string(alias), value_type_name(type));
    }

    std::string text() {
        std::string result;
        for (std::size_t k = 0; k != tokens_.size(); ++k) result += translated(k);
        return result;
    }

private:
    /// These two pass over blanks, and give the number of tokens at either end.
    std::size_t after(std::size_t k) const {
        while (++k < tokens_.size())
            if (!is_blank_token(tokens_[k])) return k;
        return tokens_.size();
    }

    std::size_t before(std::size_t k) const {
        while (k-- != 0)
            if (!is_blank_token(tokens_[k])) return k;
        return tokens_.size();
    }

    std::string_view at(std::size_t k) const { return k < tokens_.size() ? tokens_[k] : ""; }
    std::string_view next_after(std::size_t k) const { return at(after(k)); }
    std::string_view last_before(std::size_t k) const { return at(before(k)); }

    bool is_qualifier(std::size_t k) const {
        return is_identifier(at(k)) && next_after(k) == "::" && at(k) != "return" &&
               at(k) != "else" && at(k) != "do" && at(k) != "const";
    }

    std::string qualified(std::size_t k) const {
        if (last_before(k) != "::") return std::string(at(k));
        const std::size_t scope = before(before(k));
        return fmt::format("{}::{}", is_qualifier(scope) ? qualified(scope) : "", at(k));
    }

    const function_parameter* parameter_at(std::size_t k) const {
        const auto found = std::ranges::find(defined_.parameters, at(k), &function_parameter::name);
        return found != defined_.parameters.end() ? &*found : nullptr;
    }

    bool is_name(std::size_t k) const {
        return is_identifier(tokens_[k]) && last_before(k) != "." && last_before(k) != "->";
    }

    void add_callee(std::size_t k, const user_function& callee) {
        replaced_.emplace(k, callee.symbol);
        for (const std::string& needed : callee.definitions)
            if (std::ranges::count(defined_.definitions, needed) == 0)
                defined_.definitions.push_back(needed);
        for (const element_type type : callee.types)
            if (std::ranges::count(defined_.types, type) == 0) defined_.types.push_back(type);
        defined_.has_loop = defined_.has_loop || callee.has_loop;
    }

    std::string translated(std::size_t k) {
        const std::string_view token = tokens_[k];
        if (replaced_.contains(k)) return replaced_.at(k);
        if (is_qualifier(k)) return "";
        if (token == "::") return is_qualifier(before(k)) ? "" : " ";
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
        return token[0] >= '0' && token[0] <= '9' ? plain_literal(token) : std::string(token);
    }

    // OpenCL's `long long` has 128 bits, and its numbers have no separators.
    static std::string plain_literal(std::string_view literal) {
        std::string result(literal);
        std::erase(result, '\'');
        if (const auto at = result.find_first_of("lL"); at != result.find_last_of("lL"))
            result.erase(at, 1);
        return result;
    }

    std::string translated_name(std::size_t k) {
        std::string token(tokens_[k]);
        if (token == "long" && next_after(k) == "long") return "";
        if (token == "for" || token == "while" || token == "goto") defined_.has_loop = true;
        const function_parameter* const parameter = parameter_at(k);
        if (parameter == nullptr) return types_.contains(token) ? types_.at(token) : token;
        if (parameter->is_table && next_after(k) == ".") drop_empty_parentheses(after(after(k)));
        is_table_next_ = parameter->is_table && next_after(k) == "[";
        return is_table_next_ ? table_type_name(parameter->type) + "_at(" + token : token;
    }

    /// `table.size()` is `table.size`.
    void drop_empty_parentheses(std::size_t k) {
        if (next_after(k) != "(" || next_after(after(k)) != ")") return;
        replaced_.emplace(after(k), "");
        replaced_.emplace(after(after(k)), "");
    }

    user_function& defined_;
    std::vector<std::string_view> tokens_;
    std::map<std::size_t, std::string> replaced_;  ///< By the token's number.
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
                                 const function_finder& find,
                                 std::span<const std::string_view> spellings) {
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
    body_translator translator(defined, body, find);
    for (std::size_t k = 0; k != spellings.size(); ++k)
        translator.add_alias(spellings[k], k == 0 ? result : defined.parameters.at(k - 1).type);
    const std::string rest =
        fmt::format("({}) {{\n    {}\n}}\n", fmt::join(declared, ", "), translator.text());
    defined.symbol = unique_name(name, value_type_name(result) + rest);
    // Such a path would give any value at all, and kernels are built without warnings.
    if (lacks_a_return(body))
        defined.definitions.push_back(
            fmt::format("#error {} can reach its end without a return\n", name));
    defined.definitions.push_back(
        fmt::format("static inline {} {}{}", value_type_name(result), defined.symbol, rest));
    return defined;
}

}  // namespace sinter::detail
