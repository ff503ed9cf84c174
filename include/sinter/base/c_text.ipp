#include <sinter/base/c_text.hpp>

#include <algorithm>
#include <span>
#include <string>

namespace sinter::detail {
namespace {

constexpr std::string_view c_spaces = " \t\r\n\f\v";
constexpr std::string_view c_word_characters =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// May pass the end of the text, where a token is not closed.
std::size_t token_length(std::string_view text) {
    if (text.starts_with("//")) return text.find('\n');
    if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
    if (text.starts_with("::") || text.starts_with("->")) return 2;
    if (text[0] == '"' || text[0] == '\'') {
        std::size_t end = 1;
        while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
        return end + 1;
    }
    if (const std::size_t end = text.find_first_not_of(c_word_characters);
        text[0] >= '0' && text[0] <= '9' && end < text.size() - 1 && text[end] == '\'')
        return end + 1 + std::min(token_length(text.substr(end + 1)), text.size());  // 1'000
    return std::max({text.find_first_not_of(c_spaces), text.find_first_not_of(c_word_characters),
                     std::size_t{1}});
}

/// Reads statements from the front. Each function says whether its statement can be passed.
class flow_reader {
public:
    explicit flow_reader(std::span<const std::string_view> tokens) : rest_(tokens) {}

    bool block() {
        bool is_passed = true;
        while (!rest_.empty() && !take("}")) is_passed = statement() && is_passed;
        return is_passed;
    }

private:
    bool take(std::string_view token) {
        if (rest_.empty() || rest_.front() != token) return false;
        rest_ = rest_.subspan(1);
        return true;
    }

    /// Returns what it passed before the first `end` outside parentheses and braces.
    std::string skip_past(std::string_view end) {
        std::string text;
        for (int depth = 0; !rest_.empty() && (depth != 0 || !take(end));) {
            const std::string_view token = rest_.front();
            depth += token == "(" || token == "{" ? 1 : token == ")" || token == "}" ? -1 : 0;
            text += token;
            rest_ = rest_.subspan(1);
        }
        return text;
    }

    std::string head() { return take("(") ? skip_past(")") : ""; }

    bool statement() {
        if (take("{")) return block();
        if (take("_Pragma") || take("__attribute__")) {
            head();
            return statement();
        }
        if (take("if")) {
            head();
            const bool is_first_passed = statement();
            return !take("else") || statement() || is_first_passed;
        }
        if (take("for") || take("while")) {
            const std::string condition = head();
            statement();
            return condition != "1" && condition != "true" &&
                   condition.find(";;") == std::string::npos;
        }
        const bool returns = take("return");
        skip_past(";");
        return !returns;
    }

    std::span<const std::string_view> rest_;
};

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        tokens.push_back(text.substr(0, token_length(text)));
        text.remove_prefix(tokens.back().size());
    }
    return tokens;
}

bool is_blank_token(std::string_view token) {
    return token.find_first_of(c_spaces) == 0 || token.starts_with("//") || token.starts_with("/*");
}

bool is_identifier(std::string_view text) {
    return !text.empty() && text.find_first_not_of(c_word_characters) == text.npos &&
           (text[0] < '0' || text[0] > '9');
}

bool lacks_a_return(std::string_view body) {
    std::vector<std::string_view> tokens = tokens_of(body);
    std::erase_if(tokens, is_blank_token);
    const auto has = [&](std::string_view word) { return std::ranges::count(tokens, word) != 0; };
    if (has("#")) return false;
    if (has("goto") || has("switch") || has("do")) return !has("return");
    return flow_reader(tokens).block();
}

}  // namespace sinter::detail
