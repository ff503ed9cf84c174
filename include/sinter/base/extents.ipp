#include <sinter/base/extents.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include <sinter/base/error.hpp>

namespace sinter::detail {
namespace {

// Keeps every byte count and offset inside 63 bits.
constexpr std::int64_t largest_size = std::int64_t{1} << 59;

std::int64_t extent_from_end(const extents& shape, std::size_t distance) {
    return distance <= shape.rank() ? shape[shape.rank() - distance] : 1;
}

}  // namespace

void extents::push_back(std::int64_t extent) {
    if (extent < 0) throw shape_error(fmt::format("an extent cannot be negative: {}", extent));
    if (rank_ == max_rank) throw shape_error(fmt::format("the largest rank is {}", max_rank));
    std::int64_t size = 0;
    if (__builtin_mul_overflow(size_, extent, &size) || size > largest_size)
        throw memory_error(fmt::format("{} x {} elements are more than the limit of {}", size_,
                                       extent, largest_size));
    size_ = size;
    extents_[rank_++] = extent;
}

std::int64_t extents::stride(std::size_t axis) const {
    std::uint64_t result = 1;  // may wrap, but only for an empty shape
    for (++axis; axis < rank_; ++axis) result *= static_cast<std::uint64_t>(extents_[axis]);
    return static_cast<std::int64_t>(result);
}

extents empty_extents(std::size_t rank) {
    extents result;
    while (result.rank() != rank) result.push_back(0);
    return result;
}

extents broadcast(const extents& a, const extents& b) {
    extents result;
    for (std::size_t distance = std::max(a.rank(), b.rank()); distance != 0; --distance) {
        const std::int64_t left = extent_from_end(a, distance);
        const std::int64_t right = extent_from_end(b, distance);
        if (left != right && left != 1 && right != 1)
            throw shape_error(fmt::format("the shapes {} and {} do not match or broadcast",
                                          to_string(a), to_string(b)));
        result.push_back(left == 1 ? right : left);
    }
    return result;
}

void require_equal(const char* operation, const extents& a, const extents& b) {
    if (a != b)
        throw shape_error(fmt::format("{} needs arrays of one shape, not {} and {}", operation,
                                      to_string(a), to_string(b)));
}

bool broadcasts_to(const extents& from, const extents& to) {
    if (from.rank() > to.rank()) return false;
    for (std::size_t distance = from.rank(); distance != 0; --distance) {
        const std::int64_t extent = extent_from_end(from, distance);
        if (extent != 1 && extent != extent_from_end(to, distance)) return false;
    }
    return true;
}

std::string to_string(const extents& shape) {
    return fmt::format("({})", fmt::join(shape.begin(), shape.end(), ", "));
}

}  // namespace sinter::detail
