#pragma once

#include <cstdint>
#include <utility>

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/operators.hpp>

namespace sinter {

/// One element of an array: the host value that it had when it was named, which waits for the
/// device. Assigning to the temporary writes the element.
template <class T>
class element_reference {
public:
    using value_type = T;
    using is_sinter_element = void;

    element_reference(detail::storage_handle data, std::int64_t position)
        : data_(std::move(data)),
          position_(position),
          is_suspect_(detail::peek_element(*data_, position_, &value_)) {}
    element_reference(const element_reference&) = default;
    ~element_reference() = default;

    /// Only this counts as a read, so a plain write reports no fault.
    operator T() const {  // NOLINT(*-explicit-*)
        detail::accept_element(*data_, is_suspect_);
        return value_;
    }

    // Only the temporary can be assigned: after `auto v = x[0]`, `v = 1` would surprise.
    template <single_value Value>
    element_reference& operator=(const Value& value) && {
        value_ = detail::saturating_cast<T>(static_cast<detail::value_type_of<Value>>(value));
        is_suspect_ = false;
        detail::write_elements(*data_, position_, 1, &value_);
        return *this;
    }
    element_reference& operator=(const element_reference& other) && {  // NOLINT(*-self-assignment)
        return std::move(*this) = static_cast<T>(other);
    }

// Through a scalar, whose arithmetic is that of kernels.
#define SINTER_ELEMENT_UPDATE(symbol)                                            \
    template <single_value Value>                                                \
    element_reference& operator symbol##=(const Value& value)&& {                \
        return std::move(*this) = scalar<T>(static_cast<T>(*this)) symbol value; \
    }
    SINTER_FOR_EACH_UPDATE(SINTER_ELEMENT_UPDATE)
#undef SINTER_ELEMENT_UPDATE

    element_reference& operator++() && { return std::move(*this) += 1; }
    element_reference& operator--() && { return std::move(*this) -= 1; }
    T operator++(int) && { return step(1); }
    T operator--(int) && { return step(-1); }

    friend void swap(element_reference a, element_reference b) {
        const T first = a;
        std::move(a) = b;
        std::move(b) = first;
    }

private:
    T step(int by) {
        const T before = *this;
        std::move(*this) += by;
        return before;
    }

    detail::storage_handle data_;
    std::int64_t position_;
    T value_{};
    bool is_suspect_;
};

}  // namespace sinter
