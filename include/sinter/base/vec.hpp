#pragma once

// Short vectors, with the size and alignment of OpenCL's.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <type_traits>

namespace sinter {

/// An 8 to 64-bit integer, `float` or `double`.
template <class T>
concept lane_element = std::is_arithmetic_v<T> && std::same_as<T, std::remove_cv_t<T>> &&
                       sizeof(T) <= 8 && !std::same_as<T, long double> && !std::same_as<T, bool>;

/// `N` numbers as one element. Up to four are named x, y, z and w; three take the room of four.
template <lane_element T, std::size_t N>
    requires(N == 2 || N == 3 || N == 4 || N == 8 || N == 16)
struct alignas(N * sizeof(T)) vec {
    T lanes[N];  // NOLINT(*-c-arrays): for braces

    constexpr T& operator[](std::size_t k) { return lanes[k]; }
    constexpr const T& operator[](std::size_t k) const { return lanes[k]; }
    friend bool operator==(const vec&, const vec&) = default;
};

#define SINTER_NAMED_LANES(count, room, choice, ...)                          \
    template <lane_element T>                                                 \
    struct alignas(room * sizeof(T)) vec<T, count> {                          \
        T __VA_ARGS__;                                                        \
        constexpr T& operator[](std::size_t k) { return choice; }             \
        constexpr const T& operator[](std::size_t k) const { return choice; } \
        friend bool operator==(const vec&, const vec&) = default;             \
    };
SINTER_NAMED_LANES(2, 2, k == 0 ? x : y, x, y)
SINTER_NAMED_LANES(3, 4, k == 0 ? x : k == 1 ? y : z, x, y, z)
SINTER_NAMED_LANES(4, 4, k == 0 ? x : k == 1 ? y : k == 2 ? z : w, x, y, z, w)
#undef SINTER_NAMED_LANES

template <class Char, class Traits, class T, std::size_t N>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                             const vec<T, N>& value) {
    for (std::size_t k = 0; k != N; ++k) out << (k == 0 ? "(" : ",") << +value[k];
    return out << ")";
}

#define SINTER_VEC_ALIASES(name, type) \
    using name##2 = vec<type, 2>;      \
    using name##3 = vec<type, 3>;      \
    using name##4 = vec<type, 4>;      \
    using name##8 = vec<type, 8>;      \
    using name##16 = vec<type, 16>;
SINTER_VEC_ALIASES(char, std::int8_t)
SINTER_VEC_ALIASES(uchar, std::uint8_t)
SINTER_VEC_ALIASES(short, std::int16_t)
SINTER_VEC_ALIASES(ushort, std::uint16_t)
SINTER_VEC_ALIASES(int, std::int32_t)
SINTER_VEC_ALIASES(uint, std::uint32_t)
SINTER_VEC_ALIASES(long, std::int64_t)
SINTER_VEC_ALIASES(ulong, std::uint64_t)
SINTER_VEC_ALIASES(float, float)
SINTER_VEC_ALIASES(double, double)
#undef SINTER_VEC_ALIASES

}  // namespace sinter
