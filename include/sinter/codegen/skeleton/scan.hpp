#pragma once

// The scan skeleton. Its state is a total, a count of flags, or both; a flag starts a new total.
//
//   input 0  the values that `operation` joins     input 2  what is kept where the flag is set
//   input 1  the flags                             input 3  an exclusive scan's initial value
//
// Without input 2 it writes a total for each element. With it, it writes what is kept, and the
// total of each run if there are values.

#include <cstdint>

#include <sinter/codegen/skeleton/scan_look_back.hpp>
#include <sinter/codegen/skeleton/scan_state.hpp>
#include <sinter/codegen/skeleton/skeleton.hpp>

namespace sinter::detail::skeletons {

/// Where a tile gets the state of all that lies before it.
enum class prefix_source : std::uint8_t {
    none,       ///< It only writes its own total, for `sum_tiles`.
    known,      ///< From `sum_tiles`, and from earlier parts.
    look_back,  ///< From the other groups of this launch.
};

// A warp takes ROWS runs of whole vectors, so that its loads and stores coalesce with no help from
// local memory. Without shuffles a warp is one work-item.
inline constexpr std::string_view scan_tile = R"cl(
#define ROW (WARP * LANES)
#define TILE (GROUP * ROWS * LANES)
// A flag just past the end makes the last run like any other.
#define CLOSES_RUN (SELECTS && HAS_IN0)
#define FLAG(r, k) (flags >> ((r) * LANES + (k)) & 1)

KERNEL(OPERANDS, PARAMETERS) {
    local state of_warps[GROUP / WARP];
    const int lane = thread % WARP, warp = thread / WARP;
    const index_t start = (index_t)get_group_id(0) * TILE;
    const index_t first = start + warp * ROWS * ROW + lane * LANES;
    const index_t last = min(start + TILE, given.count) - 1;

    lanes_t in[ROWS];
    UNROLLED for (int r = 0; r < ROWS; ++r) read_lanes(operands, min(first + r * ROW, last & -LANES), &in[r]);
    uint flags = 0;
    UNROLLED for (int r = 0; r < ROWS; ++r)
        UNROLLED for (int k = 0; k < LANES; ++k) flags |= (uint)flag_of(&in[r], k) << (r * LANES + k);
    if (HAS_IN1 && start + TILE > given.count) {
        _Pragma("unroll 1") for (int bit = 0; bit < ROWS * LANES; ++bit) {
            const index_t at = first + bit / LANES * ROW + bit % LANES;
            if (at > last) flags = flags & ~(1u << bit) | (uint)(CLOSES_RUN && at == given.count) << bit;
        }
    }
#if PTX
    asm volatile("" : "+r"(flags));  // Or the compiler keeps each flag in a register of its own.
#endif

    state before[ROWS], running = nothing();
    UNROLLED for (int r = 0; r < ROWS; ++r) {
        state own = state_of(&in[r], 0, FLAG(r, 0));
        UNROLLED for (int k = 1; k < LANES; ++k) own = join(operands, own, state_of(&in[r], k, FLAG(r, k)));
        own = join_if(operands, r != 0, running, scan_warp(operands, own));
        before[r] = state_before(own, 1);
        if (lane == 0) before[r] = running;
        running = state_of_lane(own, WARP - 1);
    }

    state earlier = nothing();
#if PTX
    if (lane == 0) of_warps[warp] = running;
    sync_group();
    for (int k = 0; k < warp; ++k) earlier = join_if(operands, k != 0, earlier, of_warps[k]);
#else
    scan_group(operands, of_warps, running);
    if (warp != 0) earlier = of_warps[warp - 1];
#endif

    const state total = join_if(operands, warp != 0, earlier, running);
#if LOOKS_BACK
    if (thread == GROUP - 1) publish((global ulong*)prefixes, get_group_id(0), epoch, total);
#endif

#if SELECTS
    // What is selected gathers in local memory, so that it leaves side by side.
    local in2_t staged[TILE];
    local in0_t staged_totals[HAS_IN0 ? TILE : 1];
    local int staged_count, starts_with_flag;
    if (thread == GROUP - 1) staged_count = total.flags;
    if (thread == 0) starts_with_flag = FLAG(0, 0);
    UNROLLED for (int r = 0; r < ROWS; ++r) {
        const bool leads = r == 0 && lane == 0;
        state so_far = leads ? earlier : join_if(operands, !HAS_IN0 || warp != 0, earlier, before[r]);
        UNROLLED for (int k = 0; k < LANES; ++k) {
            if (FLAG(r, k)) {
                staged[so_far.flags] = in[r].in2[k];
#if HAS_IN0
                staged_totals[so_far.flags] = so_far.total;
#endif
            }
            so_far = join_if(operands, !HAS_IN0 || k != 0 || r != 0 || thread != 0, so_far, state_of(&in[r], k, FLAG(r, k)));
        }
    }
#endif

    state prefix;
#if LOOKS_BACK
    local state pieces[PIECES];
    look_back(operands, (global ulong*)prefixes, epoch, total, pieces);
    sync_group();
    const bool has_prefix = get_group_id(0) != 0;
    prefix = join_pieces(operands, (global ulong*)prefixes, epoch, pieces);
#else
    const bool has_prefix = known_prefix(operands, prefixes, carries, carry_count, &prefix);
    sync_group();
#endif

#if SELECTS
    const int count = staged_count;
    for (int k = thread; k < count; k += GROUP) {
        kept[prefix.flags + k] = staged[k];
#if HAS_IN0
        in0_t of_run = staged_totals[k];
        if (k == 0 && has_prefix) of_run = starts_with_flag ? prefix.total : operation(operands, prefix.total, of_run);
        write_total(operands, totals, prefix.flags + k, of_run);
#endif
    }
    if (thread == 0 && get_group_id(0) == get_num_groups(0) - 1) *counted = prefix.flags + count - CLOSES_RUN;
#else
    if (warp != 0) prefix = join_if(operands, has_prefix, prefix, earlier);
    UNROLLED for (int r = 0; r < ROWS; ++r) {
        const bool leads = r == 0 && lane == 0;
        bool has_before = has_prefix || warp != 0;
        state after = leads ? prefix : join_if(operands, has_before, prefix, before[r]);
        has_before |= !leads;
        const index_t at = first + r * ROW;
        in0_t out[LANES];
        UNROLLED for (int k = 0; k < LANES; ++k, has_before = true) {
            const state previous = after;
            after = join_if(operands, has_before, after, state_of(&in[r], k, FLAG(r, k)));
#if ONLY_TOTALS
            if (at + k == last) STATE_AT(prefixes, get_group_id(0)) = after;
#else
            out[k] = scanned(operands, &in[r], k, !has_before || FLAG(r, k), previous, after);
#endif
        }
#if !ONLY_TOTALS
        if (at <= last) store_in0(totals + at, out, 0);
#endif
    }
#endif
}
)cl";

// One work-item on a long tile. A vector is scanned apart from all before it, so that the processor
// overlaps several; and vectors gather in blocks, so that floating totals stay accurate.
inline constexpr std::string_view scan_run = R"cl(
#define BLOCK (COMPACTS && sizeof(in2_t) > 16 ? LANES : 1024)
#define BLOCKS_IN_A_SPAN 32

// `within` is the state of the block so far, and `prefix` that of all before the block.
INLINE state scan_vector(OPERANDS, global in0_t* totals, global in2_t* kept, in2_t* staged, int past_cache,
                         index_t at, int live, bool has_prefix, state prefix, bool has_within, state within) {
    lanes_t in;
    read_lanes(operands, at, &in);
    const bool has_base = has_prefix || has_within;
    const state base = has_within ? join_if(operands, has_prefix, prefix, within) : prefix;
    state own = nothing(), after = base;
    in0_t out[LANES];
    UNROLLED for (int k = 0; k < LANES; ++k) {
        if (k >= live) continue;
#if COMPACTS
        staged[within.flags + own.flags] = in.in2[k];
#endif
        const state previous = after;
        own = join_if(operands, k != 0, own, state_of(&in, k, flag_of(&in, k)));
        after = join_if(operands, has_base, base, own);
#if HAS_IN0 && SELECTS
        if (flag_of(&in, k)) {
            kept[previous.flags] = in.in2[k];
            write_total(operands, totals, previous.flags, previous.total);
        }
#elif HAS_IN0 && !ONLY_TOTALS
        out[k] = scanned(operands, &in, k, (k == 0 && !has_base) || flag_of(&in, k), previous, after);
#endif
    }
#if !HAS_IN2 && !ONLY_TOTALS
    store_in0(totals + at, out, past_cache);
#endif
    return join_if(operands, has_within, within, own);
}

KERNEL(OPERANDS, PARAMETERS) {
    const index_t start = get_group_id(0) * tile_size, end = min(start + tile_size, (long)given.count);
    state prefix;
    bool has_prefix = known_prefix(operands, prefixes, carries, carry_count, &prefix);
    state before_span = prefix, span = nothing();
    bool has_before_span = has_prefix;
    int blocks = 0;
    in2_t staged[COMPACTS ? BLOCK : 1];
    for (index_t at = start; at < end; has_prefix = true) {
        const index_t limit = min(at + BLOCK, end);
        state within = scan_vector(operands, totals, kept, staged, past_cache, at, min(limit - at, (index_t)LANES), has_prefix, prefix, false, nothing());
        for (at += LANES; at + LANES <= limit; at += LANES)
            within = scan_vector(operands, totals, kept, staged, past_cache, at, LANES, has_prefix, prefix, true, within);
        if (at < limit)
            within = scan_vector(operands, totals, kept, staged, past_cache, at, limit - at, has_prefix, prefix, true, within);
        at = limit;
#if COMPACTS
        for (int k = 0; k < within.flags; ++k) kept[prefix.flags + k] = staged[k];
#endif
        span = join_if(operands, blocks != 0, span, within);
        prefix = join_if(operands, has_before_span, before_span, span);
        if (++blocks == BLOCKS_IN_A_SPAN) before_span = prefix, has_before_span = true, blocks = 0;
    }
#if ONLY_TOTALS
    STATE_AT(prefixes, get_group_id(0)) = prefix;
#elif SELECTS
    if (end == given.count) *counted = prefix.flags;
#if HAS_IN0
    if (end == given.count) write_total(operands, totals, prefix.flags, prefix.total);
#endif
#endif
}
)cl";

// One group turns the tiles' totals into running totals.
inline constexpr std::string_view scan_sum = R"cl(
KERNEL(OPERANDS, global uchar* prefixes, global long* counted, long tiles) {
    local state of_items[GROUP];
    const long each = (tiles + GROUP - 1) / GROUP;
    const long start = min(thread * each, tiles - 1), end = min(thread * each + each, tiles);
    state own = STATE_AT(prefixes, start);
    for (long k = start + 1; k < end; ++k) own = join(operands, own, STATE_AT(prefixes, k));
    barrier(CLK_GLOBAL_MEM_FENCE);
    scan_group(operands, of_items, own);
    if (thread != 0) own = of_items[thread - 1];
    for (long k = thread * each; k < end; ++k) {
        STATE_AT(prefixes, k) = own = join_if(operands, k != 0, own, STATE_AT(prefixes, k));
#if HAS_IN2
        if (k == tiles - 1) *counted = own.flags;
#endif
    }
}
)cl";

/// With COMPARES_KEYS, the flags say where input 2 differs from the element before.
inline constexpr std::string_view scan_constants =
    "SOURCE STATE_BYTES ROWS COMPARES_KEYS RECENT DELAY";
inline constexpr skeleton scan_tiles{scan_constants, {scan_state, scan_look_back, scan_tile}};
inline constexpr skeleton scan_runs{scan_constants, {scan_state, scan_run}};
inline constexpr skeleton sum_tiles{scan_constants, {scan_state, scan_sum}};

}  // namespace sinter::detail::skeletons
