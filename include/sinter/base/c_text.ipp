#include <sinter/base/c_text.hpp>

#include <algorithm>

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

}  // namespace sinter::detail
