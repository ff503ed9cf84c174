#pragma once

#include <cstdint>
#include <utility>

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/element_place.hpp>
#include <sinter/expr/operators.hpp>

namespace sinter {

/// One element of an array: the host value that it had when it was named, which waits for the
/// device. Assigning to the temporary writes the element.
template <class T>
class element_reference {
public:
    using value_type = T;
    using is_sinter_element = void;

    explicit element_reference(detail::element_place place)
        : place_(std::move(place)), is_suspect_(place_.peek(&value_)) {}
    element_reference(const element_reference&) = default;
    ~element_reference() = default;

    /// Only this counts as a read, so a plain write reports no fault.
    operator T() const {  // NOLINT(*-explicit-*)
        detail::accept_element(*place_.data, is_suspect_);
        return value_;
    }

    // Only the temporary can be assigned: after `auto v = x[0]`, `v = 1` would surprise.
    template <single_value Value>
    element_reference& operator=(const Value& value) && {
        value_ = detail::assigned_value<T>(value);
        is_suspect_ = false;
        place_.write(&value_);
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

    detail::element_place place_;
    T value_{};
    bool is_suspect_;
};

/// The same for an element of class type. It is that value too, so its members can be read; and it
/// is const, so that a write to one of them, which would be lost, does not compile.
template <class T>
class record_reference : public T {
public:
    using value_type = T;
    using is_sinter_element = void;

    explicit record_reference(detail::element_place place) : T(), sinter_place_(std::move(place)) {
        T value;
        detail::accept_element(*sinter_place_.data, sinter_place_.peek(&value));
        static_cast<T&>(*this) = value;
    }
    record_reference(const record_reference&) = default;
    ~record_reference() = default;

    // NOLINTBEGIN(*-self-assignment, *-unconventional-assign-operator)
    void operator=(const T& value) const&& { sinter_place_.write(&value); }
    void operator=(const record_reference& other) const&& {
        sinter_place_.write(static_cast<const T*>(&other));
    }
    template <single_value Value>
    void operator=(const Value& value) const&& {
        const T converted = detail::assigned_value<T>(value);
        sinter_place_.write(&converted);
    }
    // NOLINTEND(*-self-assignment, *-unconventional-assign-operator)

#define SINTER_RECORD_UPDATE(symbol)                                             \
    template <single_value Value>                                                \
    void operator symbol##=(const Value& value) const&& {                        \
        std::move(*this) = scalar<T>(static_cast<const T&>(*this)) symbol value; \
    }
    SINTER_FOR_EACH_UPDATE(SINTER_RECORD_UPDATE)
#undef SINTER_RECORD_UPDATE

    friend void swap(record_reference a, record_reference b) {
        a.sinter_place_.write(static_cast<const T*>(&b));
        b.sinter_place_.write(static_cast<const T*>(&a));
    }

private:
    // Any name here would hide a member of T.
    detail::element_place sinter_place_;
};

namespace detail {

template <class T>
const record_reference<T> record_at(element_place place) {  // NOLINT(*-const-return-type)
    return record_reference<T>(std::move(place));
}

}  // namespace detail
}  // namespace sinter
