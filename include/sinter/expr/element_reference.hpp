#pragma once

#include <cstdint>
#include <utility>

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/operators.hpp>

namespace sinter {

/// One element of an array, as a host value. Each read waits for the device.
template <class T>
class element_reference {
public:
    using value_type = T;
    using is_sinter_element = void;

    element_reference(detail::storage_handle data, std::int64_t position)
        : data_(std::move(data)), position_(position) {}
    element_reference(const element_reference&) = default;
    ~element_reference() = default;

    operator T() const {  // NOLINT(*-explicit-*)
        T value;
        detail::read_elements(*data_, position_, 1, &value);
        return value;
    }

    // Only the temporary can be assigned: after `auto v = x[0]`, `v = 1` would surprise.
    element_reference& operator=(T value) && {
        detail::write_elements(*data_, position_, 1, &value);
        return *this;
    }
    element_reference& operator=(const element_reference& other) && {  // NOLINT(*-self-assignment)
        return std::move(*this) = static_cast<T>(other);
    }

#define SINTER_ELEMENT_UPDATE(symbol)                                                 \
    template <class Value>                                                            \
    element_reference& operator symbol##=(const Value& value)&& {                     \
        return std::move(*this) = static_cast<T>(static_cast<T>(*this) symbol value); \
    }
    SINTER_FOR_EACH_UPDATE(SINTER_ELEMENT_UPDATE)
#undef SINTER_ELEMENT_UPDATE

private:
    detail::storage_handle data_;
    std::int64_t position_;
};

}  // namespace sinter
