#pragma once

// The state that the kernels of codegen/skeleton/scan.hpp carry, and how two are joined.

#include <string_view>

namespace sinter::detail::skeletons {

inline constexpr std::string_view scan_state = R"cl(
#define ONLY_TOTALS (SOURCE == 0)
#define LOOKS_BACK (SOURCE == 2)
#define SELECTS (HAS_IN2 && !ONLY_TOTALS)
#define COMPACTS (SELECTS && !HAS_IN0)

typedef struct {
#if HAS_IN0
    in0_t total;
#endif
#if HAS_IN1
    index_t flags;
#endif
} state;
#define STATE_AT(bytes, k) (*(global state*)((bytes) + (long)(k) * STATE_BYTES))

#define PARAMETERS global in0_t* totals, global in2_t* kept, global uchar* prefixes, \
    global uchar* carries, global long* counted, long carry_count, long tile_size, \
    long past_cache, long epoch

INLINE state join(OPERANDS, state a, state b) {
#if HAS_IN0 && HAS_IN1
    if (b.flags == 0) b.total = operation(operands, a.total, b.total);
#elif HAS_IN0
    b.total = operation(operands, a.total, b.total);
#endif
#if HAS_IN1
    b.flags += a.flags;
#endif
    return b;
}

// An operator has no known identity, so what comes first may be absent.
INLINE state join_if(OPERANDS, bool has_a, state a, state b) { return has_a ? join(operands, a, b) : b; }

INLINE state nothing(void) {
    union { state all; uchar bytes[sizeof(state)]; } zeros = {.bytes = {0}};
    return zeros.all;
}

INLINE bool flag_of(const lanes_t* in, int k) {
#if COMPARES_KEYS
    if (k != 0) return in->in2[k] != in->in2[k - 1];
#endif
#if HAS_IN1
    return in->in1[k];
#endif
    return false;
}

INLINE state state_of(const lanes_t* in, int k, bool flag) {
    state own;
#if HAS_IN0
    own.total = in->in0[k];
#endif
#if HAS_IN1
    own.flags = flag;
#endif
    return own;
}

// Each part counts its own flags.
INLINE bool known_prefix(OPERANDS, global uchar* prefixes, global uchar* carries, long carry_count, state* prefix) {
    *prefix = nothing();
    if (ONLY_TOTALS) return false;
    for (int k = 0; k < carry_count; ++k) *prefix = join_if(operands, k != 0, *prefix, STATE_AT(carries, k));
#if HAS_IN1
    prefix->flags = 0;
#endif
    if (get_group_id(0) != 0) *prefix = join_if(operands, carry_count != 0, *prefix, STATE_AT(prefixes, get_group_id(0) - 1));
    return carry_count != 0 || get_group_id(0) != 0;
}

#if HAS_IN0 && !HAS_IN2
INLINE in0_t scanned(OPERANDS, const lanes_t* in, int k, bool starts, state before, state after) {
#if HAS_IN3
    return starts ? in->in3[k] : operation(operands, in->in3[k], before.total);
#else
    return after.total;
#endif
}
#endif

// The head of a run writes the total of the run before it, which the very first lacks.
INLINE void write_total(OPERANDS, global in0_t* totals, index_t head, in0_t total) {
    if (given.first != 0 || head != 0) totals[head - (given.first == 0)] = total;
}

// Each work-item's state, joined with all those before it in the group.
INLINE void scan_group(OPERANDS, local state* states, state own) {
    states[thread] = own;
    for (int distance = 1; distance < GROUP; distance *= 2) {
        sync_group();
        if (thread >= distance) own = join(operands, states[thread - distance], own);
        sync_group();
        states[thread] = own;
    }
    sync_group();
}
)cl";

}  // namespace sinter::detail::skeletons
