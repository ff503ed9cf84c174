#pragma once

#include <iosfwd>

#include <sinter/expr/capture.hpp>

namespace sinter {

/// One value, such as a reduction's result, that stays on the device until the host needs it.
/// It is immutable: assignment gives the name another value, and changes nothing computed before.
template <class T>
class scalar {
    static_assert(element<T>,
                  "a scalar holds what an array can: a number, a short vector or a SINTER_STRUCT");

public:
    using value_type = T;
    using is_sinter_operand = void;
    using is_sinter_scalar = void;
    static constexpr std::size_t rank = 0;

    scalar() : scalar(T{}) {}
    explicit scalar(const T& value) : node_(detail::scalar_as<detail::type_of<T>>(value)) {}

    /// Converts like `static_cast`, without waiting.
    template <class U>
    scalar(const scalar<U>& other)  // NOLINT(*-explicit-*)
        : node_(detail::make_scalar(
              {.kind = detail::term_kind::cast, .type = detail::runtime_type<T>()},
              {other.node()})) {
        detail::require_conversion<U, T>();
    }

    // With no move, a scalar always has a value.
    scalar(const scalar&) = default;
    scalar& operator=(const scalar&) = default;
    ~scalar() = default;

    template <host_scalar Value>
    scalar& operator=(const Value& value) {
        *this = scalar(detail::assigned_value<T>(value));
        return *this;
    }

    /// Waits for the value, and reads it.
    T get() const {
        if constexpr (plain_element<T>)
            return node_->value().template as<T>();
        else
            return node_->record().template as<T>();
    }
    operator T() const { return get(); }  // NOLINT(*-explicit-*)

    template <class Char, class Traits>
    friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                        const scalar& value) {
        return out << value.get();
    }

    // For the library.

    explicit scalar(detail::scalar_handle node) : node_(std::move(node)) {}
    const detail::scalar_handle& node() const { return node_; }
    detail::terminal<detail::scalar_leaf<detail::canonical<T>>> capture() const {
        return {{{{node_}}}};
    }

private:
    detail::scalar_handle node_;
};

}  // namespace sinter
