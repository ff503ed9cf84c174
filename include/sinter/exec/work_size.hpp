#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>

namespace sinter {

/// Numbers that differ from part to part, for a kernel's arguments and its range. They describe the
/// share of the call's first array that is not `whole`.
enum class this_part : std::uint8_t {
    size,       ///< Its elements.
    offset,     ///< The row-major position of its first element in the array.
    rows,       ///< Its extent along the first axis.
    first_row,  ///< Where it starts along that axis.
};

/// One to three counts of work-items, in OpenCL's order: the first is that of `get_global_id(0)`.
class work_size {
public:
    struct extent {
        // NOLINTBEGIN(*-explicit-*)
        extent(std::integral auto items) : count(static_cast<std::int64_t>(items)) {}
        extent(this_part which) : of_part(which) {}
        // NOLINTEND(*-explicit-*)

        std::int64_t count = 1;
        std::optional<this_part> of_part;
    };

    /// Not given.
    work_size() = default;

    template <std::convertible_to<extent>... Extents>
        requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= 3)
    work_size(Extents... given) : rank_(sizeof...(Extents)) {  // NOLINT(*-explicit-*)
        unsigned axis = 0;
        ((extents_[axis++] = given), ...);
    }

    unsigned rank() const { return rank_; }
    const extent& operator[](unsigned axis) const { return extents_[axis]; }

private:
    unsigned rank_ = 0;
    std::array<extent, 3> extents_{1, 1, 1};
};

}  // namespace sinter
