#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <vector>

#include <sinter/base/number.hpp>
#include <sinter/base/record.hpp>

namespace sinter::detail {

/// A host value of any element type, where `number` holds only the plain ones.
class element_value {
public:
    /// All zeros.
    explicit element_value(element_type type = {});

    template <element T>
    static element_value of(const T& value) {
        element_value result(runtime_type<T>());
        std::memcpy(result.data(), &value, sizeof value);
        return result;
    }

    /// Converts as kernels do, to anything but a struct.
    static element_value of(number value, element_type type);

    /// T must be this value's type.
    template <element T>
    T as() const {
        T value;
        std::memcpy(static_cast<void*>(&value), data(), sizeof value);
        return value;
    }

    element_value member(element_type type, std::size_t offset) const;
    number plain(element_type type, std::size_t offset = 0) const;

    element_type type() const { return type_; }
    std::byte* data() { return large_.empty() ? small_.data() : large_.data(); }
    const std::byte* data() const { return large_.empty() ? small_.data() : large_.data(); }

private:
    element_type type_;
    std::array<std::byte, 32> small_{};
    std::vector<std::byte> large_;
};

/// Converts a host element as kernels do.
template <class To, class From>
To element_cast(const From& value) {
    constexpr element_type from =
        element_type_of<std::conditional_t<std::is_same_v<From, long double>, double, From>>;
    constexpr element_type to = element_type_of<To>;
    if constexpr (std::is_same_v<To, From>) {
        return value;
    } else if constexpr (is_short_float(from)) {
        return element_cast<To>(static_cast<float>(value));
    } else if constexpr (is_vec(to)) {
        To result{};
        for (std::size_t k = 0; k != lanes_of(to); ++k) {
            if constexpr (is_vec(from))
                result[k] = element_cast<scalar_type<To>>(value[k]);
            else
                result[k] = element_cast<scalar_type<To>>(value);
        }
        return result;
    } else if constexpr (is_complex(to) && !is_complex(from)) {
        return To(static_cast<scalar_type<To>>(value));
    } else if constexpr (is_complex(from) && !is_complex(to)) {
        return value != From{};
    } else {
        return saturating_cast<To>(value);
    }
}

}  // namespace sinter::detail
