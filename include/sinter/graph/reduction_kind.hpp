#pragma once

#include <cstdint>

#include <sinter/base/element.hpp>

namespace sinter::detail {

enum class reduction_kind : std::uint8_t {
    sum,
    prod,
    min,
    max,
    argmin,
    argmax,
    variance,  ///< Of floating values only, as is the next.
    norm,
    custom
};

constexpr element_type reduced_type(reduction_kind kind, element_type input) {
    if (kind == reduction_kind::argmin || kind == reduction_kind::argmax)
        return element_type::int64;
    if (kind > reduction_kind::prod || is_floating(input)) return input;
    return is_unsigned_integer(input) ? element_type::uint64 : element_type::int64;
}

}  // namespace sinter::detail
