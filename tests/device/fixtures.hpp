#pragma once

#include <sinter/base/error.hpp>
#include <sinter/device/selector.hpp>
#include <sinter/device/transfer.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace sinter::detail::device_testing {

using bytes = std::vector<std::uint8_t>;

inline device test_device() { return default_devices().front(); }

/// The test device, described as `change` leaves it.
template <class Change>
device changed_device(Change change) {
    device_info info = test_device().info();
    change(info);
    return with_info(test_device(), info);
}

/// A queue with counters of its own.
struct rig {
    explicit rig(const device& target = test_device(), const rig* sibling = nullptr)
        : commands(target, counts, sibling != nullptr ? &sibling->commands : nullptr) {}

    buffer_range range(const buffer& memory, std::size_t offset, std::size_t size) {
        return {&commands, &memory, offset, size};
    }

    buffer_range whole(const buffer& memory) { return range(memory, 0, memory.size()); }

    buffer make(const bytes& contents) {
        buffer memory = commands.allocate(contents.size());
        upload(std::vector{whole(memory)}, contents.data());
        return memory;
    }

    bytes read(const buffer& memory) {
        bytes contents(memory.size());
        read_uncounted(whole(memory), contents.data());
        return contents;
    }

    /// Enqueues a kernel that adds `amount` to every byte.
    void add(const buffer& memory, std::uint8_t amount) {
        const auto work = commands.build(R"(
            kernel __attribute__((reqd_work_group_size(1, 1, 1)))
            void add(global uchar* data, ulong size, uchar amount) {
                for (ulong i = 0; i < size; ++i) data[i] += amount;
            })",
                                         "add");
        const std::uint64_t size = memory.size();
        work->set_buffer(0, memory);
        work->set_bytes(1, &size, sizeof size);
        work->set_bytes(2, &amount, sizeof amount);
        commands.launch(*work, 1, 1);
    }

    counters counts;
    queue commands;
};

inline bytes random_bytes(std::size_t size, unsigned seed = 1) {
    std::minstd_rand random(seed);
    bytes result(size);
    std::ranges::generate(result, [&] { return static_cast<std::uint8_t>(random() >> 8); });
    return result;
}

inline bytes plus(bytes values, std::uint8_t amount) {
    for (std::uint8_t& value : values) value = static_cast<std::uint8_t>(value + amount);
    return values;
}

/// Whether `action` throws `Error` with all these words in its message.
template <class Error, class Action>
testing::AssertionResult throws_with(Action action, const std::vector<std::string>& words) {
    try {
        action();
    } catch (const Error& failure) {
        const std::string message = failure.what();
        for (const std::string& word : words) {
            if (message.find(word) == std::string::npos) {
                return testing::AssertionFailure() << "no \"" << word << "\" in: " << message;
            }
        }
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

/// Sets an environment variable, or unsets it, for a scope.
class scoped_variable {
public:
    scoped_variable(const char* name, const std::optional<std::string>& value) : name_(name) {
        if (const char* old = std::getenv(name)) old_ = old;
        set(value);
    }
    scoped_variable(const scoped_variable&) = delete;
    scoped_variable& operator=(const scoped_variable&) = delete;
    ~scoped_variable() { set(old_); }

private:
    void set(const std::optional<std::string>& value) const {
        value ? setenv(name_, value->c_str(), 1) : unsetenv(name_);
    }

    const char* name_;
    std::optional<std::string> old_;
};

/// An empty folder that is SINTER_CACHE_DIR for a scope.
class temporary_cache {
public:
    temporary_cache() = default;
    temporary_cache(const temporary_cache&) = delete;
    temporary_cache& operator=(const temporary_cache&) = delete;

    ~temporary_cache() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }

    std::vector<std::filesystem::path> files() const {
        return {std::filesystem::directory_iterator(path_), std::filesystem::directory_iterator()};
    }

private:
    static std::filesystem::path create() {
        // Runtimes read the environment as they start, which must not happen while it is changed.
        devices();
        std::string name = std::filesystem::temp_directory_path() / "sinter-test-XXXXXX";
        if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
        return name;
    }

    std::filesystem::path path_ = create();
    scoped_variable variable_{"SINTER_CACHE_DIR", path_.string()};
};

}  // namespace sinter::detail::device_testing
