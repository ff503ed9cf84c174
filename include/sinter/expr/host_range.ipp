#include <sinter/expr/host_range.hpp>

#include <fmt/format.h>

#include <sinter/base/error.hpp>
#include <sinter/expr/nested_list.hpp>

namespace sinter::detail {

void require_host_size(const extents& shape, std::size_t size) {
    if (size != static_cast<std::size_t>(shape.size()))
        throw shape_error(
            fmt::format("an array of shape {} does not match a host range of {} "
                        "elements",
                        to_string(shape), size));
}

void add_list_length(extents& shape, std::size_t depth, std::size_t length) {
    if (shape.rank() == depth) shape.push_back(static_cast<std::int64_t>(length));
    if (shape[depth] != static_cast<std::int64_t>(length))
        throw shape_error(fmt::format("the lists along axis {} have different lengths: {} and {}",
                                      depth, shape[depth], length));
}

void require_one_part(const context& owner) {
    if (owner.size() != 1)
        throw error(
            fmt::format("this array is split into {} parts; map one with map(part)", owner.size()));
}

}  // namespace sinter::detail
