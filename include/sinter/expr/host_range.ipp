#include <sinter/expr/host_range.hpp>

#include <fmt/format.h>

#include <sinter/base/error.hpp>

namespace sinter::detail {

void require_host_size(const extents& shape, std::size_t size) {
    if (size != static_cast<std::size_t>(shape.size()))
        throw shape_error(
            fmt::format("an array of shape {} does not match a host range of {} "
                        "elements",
                        to_string(shape), size));
}

void require_index(const extents& shape, std::size_t axis, number index) {
    if (convert(index, element_type::uint64).bits >= static_cast<std::uint64_t>(shape[axis]))
        throw range_error(fmt::format("the index {} is out of range for axis {} of shape {}",
                                      to_string(index), axis, to_string(shape)));
}

void require_one_part(const context& owner) {
    if (owner.size() != 1)
        throw error(
            fmt::format("this array is split into {} parts; map one with map(part)", owner.size()));
}

}  // namespace sinter::detail
