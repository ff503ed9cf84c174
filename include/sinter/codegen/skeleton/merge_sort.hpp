#pragma once

// The merge sort, by a user's comparator. Input 1, if any, moves with the keys. Merges are divided
// along their paths, after Green, McColl and Bader, "GPU Merge Path", 2012.
//
// A comparator that is no strict weak order can give pieces that overlap. Each merge checks for
// that, and then leaves its elements in the order that they had.

#include <sinter/codegen/skeleton/skeleton.hpp>

namespace sinter::detail::skeletons {

inline constexpr std::string_view merge_common = R"cl(
#define precedes(a, b) operation(operands, a, b)

// A pass joins sorted runs of `width`, in pairs. The first kernel makes them instead. `splits` has
// a word that names the last pass whose pieces overlapped, and then one for each tile.
#define PARAMETERS global in0_t* keys, global in0_t* spare_keys, global in1_t* items, \
    global in1_t* spare_items, global long* splits, long tile_size, long width, long reads_inputs


// Reads ITEMS at positions that depend on `r`, with no branch between the reads.
#define FETCH_ALL(values, input, memory, at)                          \
    if (reads_inputs) {                                               \
        UNROLLED for (int r = 0; r < ITEMS; ++r) {                    \
            element_t in;                                             \
            read_element(operands, at, &in);                          \
            values[r] = in.input;                                     \
        }                                                             \
    } else {                                                          \
        UNROLLED for (int r = 0; r < ITEMS; ++r) values[r] = memory[at]; \
    }

// What is left of two sorted runs.
typedef struct { long i, i_end, j, j_end; } runs_t;

INLINE runs_t pair_around(long position, long width, long count) {
    const long first = position - position % (2 * width), middle = min(first + width, count);
    return (runs_t){first, middle, middle, min(middle + width, count)};
}

// Declares where the first run stands, once `taken` elements of the two have been merged.
#define FIND_SPLIT(type, split, KEY, i, i_end, j, j_end, taken)          \
    const type sum = i + j + (taken);                                    \
    type split = max(i, sum - j_end);                                    \
    for (type high = min(i_end, sum - j); split < high;) {               \
        const type probe = split + (high - split) / 2;                   \
        if (precedes(KEY(sum - 1 - probe), KEY(probe))) high = probe;    \
        else split = probe + 1;                                          \
    }

#define GLOBAL_KEY(at) keys[at]
INLINE long split_of(OPERANDS, global const in0_t* keys, runs_t runs, long taken) {
    FIND_SPLIT(long, split, GLOBAL_KEY, runs.i, runs.i_end, runs.j, runs.j_end, taken)
    return split;
}

// Sorts the first `live` in registers. Only neighbours change places, so it is stable.
INLINE void sort_few(OPERANDS, in0_t* key, int* origin, int live) {
    _Pragma("unroll 1") for (int round = 0; round < ITEMS; round += 2)
        UNROLLED for (int odd = 0; odd < 2; ++odd)
            UNROLLED for (int r = odd; r + 1 < ITEMS; r += 2) {
                const in0_t a = key[r], b = key[r + 1];
                const int of_a = origin[r], of_b = origin[r + 1];
                const bool swaps = r + 1 < live && precedes(b, a);
                key[r] = swaps ? b : a, key[r + 1] = swaps ? a : b;
                origin[r] = swaps ? of_b : of_a, origin[r + 1] = swaps ? of_a : of_b;
            }
}
)cl";

// A group's keys stay where they are in local memory, and only their 16-bit places are merged.
// ITEMS is odd, so that the work-items start in different banks.
inline constexpr std::string_view merge_in_group = R"cl(
#define TILE (GROUP * ITEMS)
#define EACH_IN_TILE(k) UNROLLED for (int r = 0, k = thread; r < ITEMS; ++r, k += GROUP) if (k < count)
#define OWN_IN_TILE min(r * GROUP + thread, count - 1)
#define PLACE(at) (is_in_place ? (at) : from[at])
#define STAGED_KEY(at) staged[PLACE(at)]

// Each work-item merges its ITEMS of two runs. Unless every one ends where the next starts, this
// sets the last word of `starts`. Returns whether that is still clear.
INLINE bool merge_places(OPERANDS, local const in0_t* staged, bool is_in_place, local const ushort* from,
                         local ushort* to, local int* starts, int first, int middle, int last) {
    const int own = thread * ITEMS, end = min(own + ITEMS, last);
    int i = 0;
    if (own < last) {
        FIND_SPLIT(int, split, STAGED_KEY, first, middle, middle, last, own - first)
        starts[thread] = i = split;
        int j = sum - split, of_a = PLACE(min(i, last - 1)), of_b = PLACE(min(j, last - 1));
        in0_t a = staged[of_a], b = staged[of_b];
        for (int k = own; k < end; ++k) {
            const bool takes_b = j < last && (i >= middle || precedes(b, a));
            to[k] = takes_b ? of_b : of_a;
            i += !takes_b, j += takes_b;
            const int of_next = PLACE(min(takes_b ? j : i, last - 1));
            const in0_t next = staged[of_next];
            a = takes_b ? a : next, b = takes_b ? next : b;
            of_a = takes_b ? of_a : of_next, of_b = takes_b ? of_next : of_b;
        }
    }
    sync_group();
    if (end < last && starts[thread + 1] != i) atomic_or(starts + GROUP, 1);
    sync_group();
    return starts[GROUP] == 0;
}
)cl";

inline constexpr std::string_view merge_first_tile = R"cl(
KERNEL(OPERANDS, PARAMETERS) {
    local in0_t staged[TILE];
    local ushort places[2 * TILE];
    local int starts[GROUP + 1];
    const index_t start = (index_t)get_group_id(0) * TILE;
    const int count = min(given.count - start, (index_t)TILE), own = thread * ITEMS;
    if (thread == 0) starts[GROUP] = 0;
    if (get_global_id(0) == 0 && get_num_groups(0) != 1) splits[0] = 0;
    in0_t key[ITEMS];
    FETCH_ALL(key, in0, keys, start + OWN_IN_TILE)
    UNROLLED for (int r = 0; r < ITEMS; ++r) staged[r * GROUP + thread] = key[r];
    sync_group();

    int origin[ITEMS];
    UNROLLED for (int r = 0; r < ITEMS; ++r) origin[r] = own + r, key[r] = staged[min(own + r, count - 1)];
    sort_few(operands, key, origin, count - own);
    UNROLLED for (int r = 0; r < ITEMS; ++r) places[own + r] = origin[r];
    sync_group();

    int side = 0;
    for (int team = 1; team * ITEMS < count; team *= 2) {
        const int first = (thread & -(2 * team)) * ITEMS;
        if (merge_places(operands, staged, false, places + side, places + (TILE - side), starts, first,
                         min(first + team * ITEMS, count), min(first + 2 * team * ITEMS, count)))
            side = TILE - side;
    }
#if HAS_IN1
    in1_t item[ITEMS];
    FETCH_ALL(item, in1, items, start + places[side + OWN_IN_TILE])
    EACH_IN_TILE(k) spare_items[start + k] = item[r];
#endif
    EACH_IN_TILE(k) spare_keys[start + k] = staged[places[side + k]];
}
)cl";

// Finds where each tile of a pass starts. The last work-item of a group repeats the first of the
// next, so that every tile is checked against its neighbour.
inline constexpr std::string_view merge_split = R"cl(
KERNEL(OPERANDS, PARAMETERS) {
    local long found[GROUP];
    const long tile = get_group_id(0) * (GROUP - 1) + thread, start = tile * tile_size;
    const runs_t pair = pair_around(start, width, given.count);
    const long split = found[thread] = start < given.count ? split_of(operands, keys, pair, start - pair.i) : 0;
    sync_group();
    if (thread == GROUP - 1 || start >= given.count) return;
    splits[1 + tile] = split;
    if (start + tile_size < pair.j_end && (ulong)(found[thread + 1] - split) > tile_size)
        atomic_xchg((global uint*)splits, (uint)(width / tile_size));
}
)cl";

inline constexpr std::string_view merge_next_tile = R"cl(
KERNEL(OPERANDS, PARAMETERS) {
    local in0_t staged[TILE];
    local ushort places[TILE];
    local int starts[GROUP + 1];
    const index_t tile = get_group_id(0), start = tile * TILE;
    const int count = min(given.count - start, (index_t)TILE);
    // `width` is TILE times a power of two, which spares every work-item a long division.
    const index_t tiles = width / TILE, first = (tile & ~(tiles - 1 + tiles)) * TILE;
    const index_t middle = min(first + width, (long)given.count), last = min(middle + width, (long)given.count);
    const bool overlaps = *(global uint*)splits == tiles;
    const index_t i = overlaps ? start : splits[1 + tile];
    const int of_first = overlaps ? count : (start + count < last ? splits[2 + tile] : middle) - i;
    const index_t j = middle + (start - i);
#define SOURCE_OF(k) ((k) < of_first ? i + (k) : j + ((k) - of_first))

    if (thread == 0) starts[GROUP] = 0;
    in0_t key[ITEMS];
    UNROLLED for (int r = 0; r < ITEMS; ++r) key[r] = keys[SOURCE_OF(OWN_IN_TILE)];
    UNROLLED for (int r = 0; r < ITEMS; ++r) staged[r * GROUP + thread] = key[r];
    sync_group();
    const bool is_merged = merge_places(operands, staged, true, places, places, starts, 0, of_first, count);
#define MERGED(k) (is_merged ? places[k] : (k))
#if HAS_IN1
    in1_t item[ITEMS];
    UNROLLED for (int r = 0; r < ITEMS; ++r) item[r] = items[SOURCE_OF(MERGED(OWN_IN_TILE))];
    EACH_IN_TILE(k) spare_items[start + k] = item[r];
#endif
    EACH_IN_TILE(k) spare_keys[start + k] = staged[MERGED(k)];
}
)cl";

// One work-item merges from both ends at once, which gives a processor two chains of work. As many
// steps as the shorter run has elements need no test of bounds, and no step has a branch.
inline constexpr std::string_view merge_in_run = R"cl(
#define MOVE(to, from) { spare_keys[to] = keys[from]; IF_ITEMS(spare_items[to] = items[from];) }

INLINE void merge_runs(OPERANDS, global const in0_t* keys, global in0_t* spare_keys,
                       global const in1_t* items, global in1_t* spare_items, runs_t left, long front) {
    // A compiler that knew the masks to be 0 or -1 would turn them back into branches.
    const long zero = given.count >> (8 * sizeof(index_t) - 1);
    for (long steps; (steps = min(left.i_end - left.i, left.j_end - left.j)) != 0; front += steps) {
        long i = left.i, j = left.j, last_i = left.i_end - 1, last_j = left.j_end - 1;
        const long back = front + (last_i - i) + (last_j - j) + 1;
        for (long k = 0; k < steps; ++k) {
            const long takes_j = zero - precedes(keys[j], keys[i]), takes_i = zero - precedes(keys[last_j], keys[last_i]);
            MOVE(front + k, i + ((j - i) & takes_j))
            MOVE(back - k, last_j + ((last_i - last_j) & takes_i))
            i += 1 + takes_j, j -= takes_j;
            last_i += takes_i, last_j -= 1 + takes_i;
        }
        if (i > last_i + 1 || j > last_j + 1) break;
        left = (runs_t){i, last_i + 1, j, last_j + 1};
    }
    for (; left.i < left.i_end; ++left.i, ++front) MOVE(front, left.i)
    for (; left.j < left.j_end; ++left.j, ++front) MOVE(front, left.j)
}
)cl";

// Every work-item makes the same passes, up to `width`, so that all end in the same buffer.
inline constexpr std::string_view merge_first_run = R"cl(

KERNEL(OPERANDS, PARAMETERS) {
    const long start = get_group_id(0) * tile_size, end = min(start + tile_size, (long)given.count);
    for (long at = start; at < end; at += ITEMS) {
        const int live = min(end - at, (long)ITEMS);
        in0_t key[ITEMS];
        FETCH_ALL(key, in0, keys, at + min(r, live - 1))
        IF_ITEMS(in1_t item[ITEMS]; FETCH_ALL(item, in1, items, at + min(r, live - 1)))
        int origin[ITEMS];
        UNROLLED for (int r = 0; r < ITEMS; ++r) origin[r] = r;
        if (live == ITEMS) sort_few(operands, key, origin, ITEMS);
        else sort_few(operands, key, origin, live);
        UNROLLED for (int r = 0; r < ITEMS; ++r)
            if (r < live) { spare_keys[at + r] = key[r]; IF_ITEMS(spare_items[at + r] = item[origin[r]];) }
    }
    for (long sorted = ITEMS; sorted < width; sorted *= 2) {
        EXCHANGE(in0_t, keys, spare_keys)
        EXCHANGE(in1_t, items, spare_items)
        for (long at = start; at < end; at += 2 * sorted) {
            const long middle = min(at + sorted, end);
            merge_runs(operands, keys, spare_keys, items, spare_items, (runs_t){at, middle, middle, min(middle + sorted, end)}, at);
        }
    }
}
)cl";

// Each work-item halves the merge until its own tile is left. All make the same cuts, each within
// the one before, so the pieces cannot overlap.
inline constexpr std::string_view merge_next_run = R"cl(
KERNEL(OPERANDS, PARAMETERS) {
    const long start = get_group_id(0) * tile_size;
    runs_t left = pair_around(start, width, given.count);
    for (long front = left.i, taken = width; taken >= tile_size; taken /= 2) {
        if (taken >= left.i_end - left.i + left.j_end - left.j) continue;
        const long i = split_of(operands, keys, left, taken), j = left.j + taken - (i - left.i);
        if (start < front + taken) left.i_end = i, left.j_end = j;
        else left.i = i, left.j = j, front += taken;
    }
    merge_runs(operands, keys, spare_keys, items, spare_items, left, start);
}
)cl";

inline constexpr skeleton sort_tiles{"ITEMS", {merge_common, merge_in_group, merge_first_tile}};
inline constexpr skeleton split_merges{"ITEMS", {merge_common, merge_split}};
inline constexpr skeleton merge_tiles{"ITEMS", {merge_common, merge_in_group, merge_next_tile}};
inline constexpr skeleton sort_runs{"ITEMS", {merge_common, merge_in_run, merge_first_run}};
inline constexpr skeleton merge_runs{"ITEMS", {merge_common, merge_in_run, merge_next_run}};

}  // namespace sinter::detail::skeletons
