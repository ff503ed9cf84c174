#include <sinter/base/element_value.hpp>

namespace sinter::detail {

element_value::element_value(element_type type) : type_(type) {
    if (size_of(type) > small_.size()) large_.resize(size_of(type));
}

element_value element_value::of(number value, element_type type) {
    if (type == element_type::float16)
        return of(half(convert(value, element_type::float64).as<double>()));
    if (type == element_type::bfloat16)
        return of(bfloat16(convert(value, element_type::float64).as<double>()));
    element_value result(type);
    const number lane = convert(value, scalar_of(type));
    const std::size_t bytes = size_of(lane.type);
    for (std::size_t k = 0; k != (is_vec(type) ? lanes_of(type) : 1); ++k)
        std::memcpy(result.data() + k * bytes, &lane.bits, bytes);
    return result;
}

element_value element_value::member(element_type type, std::size_t offset) const {
    element_value result(type);
    std::memcpy(result.data(), data() + offset, size_of(type));
    return result;
}

number element_value::plain(element_type type, std::size_t offset) const {
    number result{type, 0};
    std::memcpy(&result.bits, data() + offset, size_of(type));
    return result;
}

}  // namespace sinter::detail
