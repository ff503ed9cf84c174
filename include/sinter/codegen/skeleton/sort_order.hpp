#pragma once

// How the sorts compare keys, which are input 0; and how sorted parts find where to cut each other.

#include <sinter/codegen/skeleton/skeleton.hpp>

namespace sinter::detail::skeletons {

inline constexpr std::string_view sort_order = R"cl(
#if HAS_OPERATION
#define precedes(a, b) operation(operands, a, b)
#else
#if KEY_BITS == 64
typedef ulong bits_t;
#elif KEY_BITS == 32
typedef uint bits_t;
#elif KEY_BITS == 16
typedef ushort bits_t;
#else
typedef uchar bits_t;
#endif
#define SIGN ((bits_t)((bits_t)1 << (KEY_BITS - 1)))
#define ALL_ONES ((bits_t)-1)
typedef union { in0_t key; bits_t bits; } key_bits;

// An unsigned number that orders as the key does. The zeros tie, and every NaN is last.
INLINE bits_t ordered(in0_t key) {
    bits_t bits = ((key_bits){.key = key}).bits;
#if INFINITY_BITS
    const bits_t magnitude = bits & ~SIGN;
    if (magnitude > INFINITY_BITS) return ALL_ONES;
    bits = bits & SIGN ? SIGN - magnitude : SIGN + magnitude;
#elif IS_SIGNED
    bits ^= SIGN;
#endif
    return DESCENDING ? ~bits : bits;
}
#define LAST_KEY ((key_bits){.bits = INFINITY_BITS ? ALL_ONES : (DESCENDING ? 0 : ALL_ONES) ^ (IS_SIGNED ? SIGN : 0)}).key
#define precedes(a, b) (ordered(a) < ordered(b))
#endif
)cl";

inline constexpr std::string_view sort_sample = R"cl(
KERNEL(OPERANDS, global const in0_t* keys, global in0_t* samples, long first, long step) {
    samples[get_global_id(0)] = keys[first + get_global_id(0) * step];
}
)cl";

// How many of the keys come before each sample. Equal keys of an earlier part do.
inline constexpr std::string_view sort_rank = R"cl(
KERNEL(OPERANDS, global const in0_t* keys, global const in0_t* samples, global long* ranks, long low, long high, long is_earlier) {
    const in0_t sample = samples[get_global_id(0)];
    while (low < high) {
        const long middle = (low + high) / 2;
        if (is_earlier ? !precedes(sample, keys[middle]) : precedes(keys[middle], sample)) low = middle + 1;
        else high = middle;
    }
    ranks[get_global_id(0)] = low;
}
)cl";

inline constexpr skeleton sample_keys{"", {sort_sample}};
inline constexpr skeleton rank_samples{"KEY_BITS IS_SIGNED INFINITY_BITS DESCENDING",
                                       {sort_order, sort_rank}};

}  // namespace sinter::detail::skeletons
