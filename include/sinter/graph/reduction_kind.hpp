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
    const element_type lane = scalar_of(input);
    if (kind == reduction_kind::norm || (kind == reduction_kind::variance && is_complex(input)))
        return lane;
    if (kind > reduction_kind::prod || is_floating(lane)) return input;
    return with_scalar(input,
                       is_unsigned_integer(lane) ? element_type::uint64 : element_type::int64);
}

}  // namespace sinter::detail
