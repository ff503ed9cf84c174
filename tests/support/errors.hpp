#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include <sinter/base/error.hpp>

namespace sinter_test {

/// Whether `action` throws `Error` with all these words in its message.
template <class Error>
testing::AssertionResult throws(const std::function<void()>& action,
                                std::initializer_list<std::string_view> words = {}) {
    try {
        action();
    } catch (const Error& failure) {
        const std::string_view message = failure.what();
        for (const std::string_view word : words)
            if (message.find(word) == std::string_view::npos)
                return testing::AssertionFailure() << "no \"" << word << "\" in: " << message;
        return testing::AssertionSuccess();
    } catch (const std::exception& other) {
        return testing::AssertionFailure() << "another error was thrown: " << other.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace sinter_test
