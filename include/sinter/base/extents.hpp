#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <type_traits>

namespace sinter {

inline constexpr std::size_t max_rank = 8;

/// The shape of a vector. It has a type of its own so that `vector<T>(x.shape())` means that many
/// zeros, and not a vector that holds the size.
struct vector_shape : std::array<std::size_t, 1> {};

template <std::size_t Rank>
using shape_for = std::conditional_t<Rank == 1, vector_shape, std::array<std::size_t, Rank>>;

namespace detail {

/// A shape whose rank is known only at run time.
class extents {
public:
    extents() = default;
    extents(std::initializer_list<std::int64_t> list) {
        for (const std::int64_t extent : list) push_back(extent);
    }

    /// Throws `shape_error` if the extent is negative, `memory_error` if the size passes 2^59.
    void push_back(std::int64_t extent);

    std::size_t rank() const { return rank_; }
    std::int64_t size() const { return size_; }
    std::int64_t operator[](std::size_t axis) const { return extents_[axis]; }
    std::int64_t back() const { return extents_[rank_ - 1]; }
    const std::int64_t* begin() const { return extents_.data(); }
    const std::int64_t* end() const { return extents_.data() + rank_; }

    /// The row-major distance between neighbours along `axis`, in elements.
    std::int64_t stride(std::size_t axis) const;

    template <std::size_t N>
    shape_for<N> to_array() const {
        shape_for<N> result{};
        for (std::size_t axis = 0; axis != N; ++axis)
            result[axis] = static_cast<std::size_t>(extents_[axis]);
        return result;
    }

    friend bool operator==(const extents& a, const extents& b) {
        if (a.rank_ != b.rank_) return false;
        for (std::size_t axis = 0; axis != a.rank_; ++axis)
            if (a[axis] != b[axis]) return false;
        return true;
    }

private:
    std::size_t rank_ = 0;
    std::int64_t size_ = 1;
    std::array<std::int64_t, max_rank> extents_{};
};

template <std::integral... Sizes>
extents make_extents(Sizes... sizes) {
    return {static_cast<std::int64_t>(sizes)...};
}

template <std::integral Size, std::size_t N>
extents make_extents(const std::array<Size, N>& sizes) {
    extents result;
    for (const Size size : sizes) result.push_back(static_cast<std::int64_t>(size));
    return result;
}

/// All zeros: the shape of an array that has not been given one.
extents empty_extents(std::size_t rank);

/// NumPy's broadcasting. Throws `shape_error`, naming both shapes.
extents broadcast(const extents& a, const extents& b);

/// Throws `shape_error`, naming the operation and both shapes, unless they are equal.
void require_equal(const char* operation, const extents& a, const extents& b);

bool broadcasts_to(const extents& from, const extents& to);

/// "(3, 4)"
std::string to_string(const extents& shape);

}  // namespace detail
}  // namespace sinter

template <>
struct std::tuple_size<sinter::vector_shape> : std::tuple_size<std::array<std::size_t, 1>> {};
template <>
struct std::tuple_element<0, sinter::vector_shape> : std::type_identity<std::size_t> {};
