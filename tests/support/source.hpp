#pragma once

#include <locale>
#include <string>
#include <string_view>

// For tests of generated OpenCL C.

namespace sinter_test {

inline std::size_t occurrences(std::string_view text, std::string_view word) {
    std::size_t count = 0;
    for (auto at = text.find(word); at != text.npos; at = text.find(word, at + word.size()))
        ++count;
    return count;
}

/// The source from the first kernel on, without the functions that it calls.
inline std::string_view kernel_of(std::string_view source) {
    return source.substr(source.find("kernel void"));
}

/// Makes the global locale write 1234.5 as 1.234,5 for a scope. It needs no installed locale.
class decimal_comma_locale {
public:
    explicit decimal_comma_locale(char digits_in_group = 3)
        : previous_(
              std::locale::global({std::locale::classic(), new punctuation(digits_in_group)})) {}
    decimal_comma_locale(const decimal_comma_locale&) = delete;
    decimal_comma_locale& operator=(const decimal_comma_locale&) = delete;
    ~decimal_comma_locale() { std::locale::global(previous_); }

private:
    struct punctuation : std::numpunct<char> {
        explicit punctuation(char digits) : grouping(1, digits) {}
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return grouping; }

        std::string grouping;
    };

    std::locale previous_;
};

}  // namespace sinter_test
