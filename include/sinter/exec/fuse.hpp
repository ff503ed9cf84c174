#pragma once

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

namespace sinter {

namespace detail {

/// While one is open, its thread's statements are recorded and not run.
class fusion_scope {
public:
    /// What is run until it closes is also described in `transcript`, unless that is null.
    explicit fusion_scope(std::string* transcript);
    fusion_scope(const fusion_scope&) = delete;
    fusion_scope& operator=(const fusion_scope&) = delete;
    ~fusion_scope() = default;

    /// The statements before an exception take effect, as they would without `fuse`.
    template <class Body>
    decltype(auto) run(Body&& body) {
        try {
            if constexpr (std::is_void_v<std::invoke_result_t<Body>>) {
                std::forward<Body>(body)();
                close();
            } else {
                decltype(auto) result = std::forward<Body>(body)();
                close();
                return result;
            }
        } catch (...) {
            close();
            throw;
        }
    }

private:
    void close();

    std::string* transcript_;
    std::string* outer_transcript_;
    bool is_open_ = true;
};

bool is_fusing();

}  // namespace detail

/// Calls `body`, and runs the statements that it makes in as few kernels as the data allows. The
/// results are those of the same statements without `fuse`. It nests, and returns what `body` does.
template <std::invocable Body>
std::invoke_result_t<Body> fuse(Body&& body) {
    return detail::fusion_scope(nullptr).run(std::forward<Body>(body));
}

/// Runs `body` as `fuse` does, and returns its kernels, each with the reason that it ended.
template <std::invocable Body>
std::string explain(Body&& body) {
    std::string transcript;
    detail::fusion_scope(&transcript).run(std::forward<Body>(body));
    return transcript;
}

}  // namespace sinter
