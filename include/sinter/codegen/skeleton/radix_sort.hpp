#pragma once

// The radix sort: a stable pass for each byte, the lowest first. Input 1, if any, moves with the
// keys. With look-back a pass reads and writes each key once, after Adinets and Merrill,
// "Onesweep", 2022. Otherwise each pass counts its tiles first.

#include <sinter/codegen/skeleton/scan.hpp>
#include <sinter/codegen/skeleton/sort_order.hpp>

namespace sinter::detail::skeletons {

inline constexpr std::size_t radix_digits = 256;

inline constexpr std::string_view radix_common = R"cl(
#define DIGITS 256
#define ONLY_COUNTS (SOURCE == 0)
#define LOOKS_BACK (SOURCE == 2 && !IS_ALONE)
#define digit_of(key, pass) ((uint)(ordered(key) >> 8 * (pass)) % DIGITS)

// A tile that IS_ALONE runs all the passes. `board` has a word for each digit of each tile.
#define PARAMETERS global in0_t* keys, global in0_t* spare_keys, global in1_t* items, \
    global in1_t* spare_items, global index_t* board, global index_t* digit_counts, \
    long first_pass, long last_pass, long reads_inputs, long tile_size, long past_cache
#define FOR_EACH_PASS \
    for (int pass = first_pass; pass < (IS_ALONE ? last_pass : (int)first_pass + 1); ++pass, reads_inputs = false)

// On the board, the top two bits say what a word holds. They differ from those of the last pass.
#define STATUS_SHIFT (8 * (int)sizeof(index_t) - 2)
#define STATUS(pass, is_running) ((index_t)(((ulong)(pass) % 2 * 2 + (is_running)) << STATUS_SHIFT))
#define STATUS_MASK STATUS(1, 1)
)cl";

// Counts every digit of every key in one read, and readies the board.
inline constexpr std::string_view radix_count = R"cl(
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define PASSES (KEY_BITS / 8)
#define COPIES (PASSES > 4 ? 4 : 8)

KERNEL(OPERANDS, global const in0_t* keys, global index_t* board, global index_t* digit_counts, long board_words, long reads_inputs) {
    local uint counts[PASSES * DIGITS * COPIES];
    for (long k = get_global_id(0); k < board_words; k += get_global_size(0)) board[k] = STATUS(1, 1);
    for (int k = thread; k < PASSES * DIGITS * COPIES; k += GROUP) counts[k] = 0;
    sync_group();
    const long step = get_global_size(0) * LANES;
    for (long first = get_global_id(0) * LANES; first < given.count; first += ITEMS * step) {
        lanes_t in[ITEMS];
        UNROLLED for (int r = 0; r < ITEMS; ++r) {
            const index_t at = min(first + r * step, (given.count - 1L) & -LANES);
            if (reads_inputs) read_lanes(operands, at, &in[r]);
            else UNROLLED for (int k = 0; k < LANES; ++k) in[r].in0[k] = keys[at + k];
        }
        UNROLLED for (int r = 0; r < ITEMS; ++r) {
            const int live = clamp(given.count - first - r * step, 0L, (long)LANES);
            UNROLLED for (int k = 0; k < LANES; ++k)
                if (k < live)
                    UNROLLED for (int pass = 0; pass < PASSES; ++pass)
                        atomic_inc(&counts[(pass * DIGITS + digit_of(in[r].in0[k], pass)) * COPIES + thread % COPIES]);
        }
    }
    sync_group();
    for (int k = thread; k < PASSES * DIGITS; k += GROUP) {
        index_t sum = 0;
        for (int copy = 0; copy < COPIES; ++copy) sum += counts[k * COPIES + (copy + thread / 4) % COPIES];
        if (sum != 0) atom_add(digit_counts + k, sum);
    }
}
)cl";

// Turns the tiles' counts into the places where each tile's digits start.
inline constexpr std::string_view radix_sum = R"cl(
KERNEL(OPERANDS, global index_t* board, long tiles) {
    local index_t totals[DIGITS];
    for (int digit = thread; digit < DIGITS; digit += GROUP) {
        index_t total = 0;
        for (long tile = 0; tile < tiles; ++tile) total += board[tile * DIGITS + digit];
        totals[digit] = total;
    }
    sync_group();
    index_t start = 0;
    for (int digit = thread, summed = 0; digit < DIGITS; digit += GROUP) {
        while (summed < digit) start += totals[summed++];
        index_t next = start;
        for (long tile = 0; tile < tiles; ++tile) {
            const index_t count = board[tile * DIGITS + digit];
            board[tile * DIGITS + digit] = next;
            next += count;
        }
    }
}
)cl";

// A group sorts its tile in local memory, so that each digit's keys leave side by side.
inline constexpr std::string_view radix_tile = R"cl(
#define WARP 32
#define WARPS (GROUP / WARP)
#define TILE (GROUP * ITEMS)

#if PTX
#define EACH_ITEM UNROLLED for (int r = 0; r < ITEMS; ++r)

// The sum of the values of the work-items before this one, among the first DIGITS.
INLINE index_t sum_before(index_t value, local index_t* sums) {
    index_t sum = value;
    UNROLLED for (int distance = 1; distance < WARP; distance *= 2) {
        const uint high = sizeof(index_t) == 8 ? word_before((long)sum >> 32, distance) : 0;
        const index_t other = upsample(high, word_before(sum, distance));
        if (thread % WARP >= distance) sum += other;
    }
    if (thread % WARP == WARP - 1) sums[thread / WARP] = sum;
    sync_group();
    UNROLLED for (int k = 0; k < DIGITS / WARP - 1; ++k)
        if (k < thread / WARP) sum += sums[k];
    return sum - value;
}

// The next place for this digit. Of the work-items in the warp that share it, earlier ones come first.
INLINE uint take_place(local uint* places, local uint* unused, uint digit) {
    uint peers = ~0u;
    UNROLLED for (int bit = 0; bit < 8; ++bit) {
        uint alike;
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; @!p not.b32 %0, %0; }"
                     : "=r"(alike) : "r"(digit & 1 << bit));
        peers &= alike;
    }
    const uint lane = thread % WARP, leader = 31 - clz(peers), earlier = popcount(peers & ((1u << lane) - 1));
    uint first = 0;
    if (lane == leader) first = atomic_add(places + digit, earlier + 1);
    return word_of(first, leader) + earlier;
}

// The places that earlier tiles take. Each publishes its count, and then its running total.
INLINE index_t look_back(volatile global index_t* board, int pass) {
    index_t sum = 0;
    for (int tile = get_group_id(0) - 1;;) {
        index_t words[WINDOW];
        UNROLLED for (int k = 0; k < WINDOW; ++k) words[k] = board[(index_t)max(tile - k, 0) * DIGITS + thread];
        UNROLLED for (int k = 0; k < WINDOW; ++k) {
            const index_t status = words[k] & STATUS_MASK;
            if (status == STATUS(pass, 1)) return sum + (words[k] & ~STATUS_MASK);
            if (status != STATUS(pass, 0)) break;
            sum += words[k] & ~STATUS_MASK;
            --tile;
        }
    }
}
#else
#define EACH_ITEM _Pragma("unroll 1") for (int r = 0; r < ITEMS; ++r)

INLINE index_t sum_before(index_t value, local index_t* sums) {
    index_t sum = sums[thread] = value;
    for (int distance = 1; distance < DIGITS; distance *= 2) {
        sync_group();
        if (thread >= distance) sum += sums[thread - distance];
        sync_group();
        sums[thread] = sum;
    }
    return sum - value;
}

INLINE uint take_place(local uint* places, local uint* lanes, uint digit) {
    const uint own = 1u << thread % WARP;
    atomic_or(lanes + digit, own);
    sync_group();
    const uint peers = lanes[digit], place = places[digit] + popcount(peers & (own - 1));
    sync_group();
    if (peers / 2 < own) places[digit] = place + 1, lanes[digit] = 0;
    sync_group();
    return place;
}
#endif

KERNEL(OPERANDS, PARAMETERS) {
    local union { in0_t keys[TILE]; in1_t items[TILE]; } staged;
    local uint places[WARPS * DIGITS], lanes[PTX ? 1 : WARPS * DIGITS];
    local index_t offsets[DIGITS], sums[PTX ? 2 * WARPS : DIGITS];
    local uint* const own_places = places + thread / WARP * DIGITS;
    const index_t start = (index_t)get_group_id(0) * TILE;
    const int count = min(given.count - start, (index_t)TILE);
    const int first = thread / WARP * WARP * ITEMS + thread % WARP;
    
    volatile global index_t* const own_word = board + (index_t)get_group_id(0) * DIGITS + thread;

    FOR_EACH_PASS {
        // What lies past the end sorts last, and is never written.
        in0_t key[ITEMS];
        element_t in;
        if (reads_inputs) {
            EACH_ITEM {
                read_element(operands, start + min(first + r * WARP, count - 1), &in);
                key[r] = first + r * WARP < count ? in.in0 : LAST_KEY;
            }
        } else {
            global const in0_t* const from = keys + start + first;
            EACH_ITEM key[r] = first + r * WARP < count ? from[r * WARP] : LAST_KEY;
        }
        UNROLLED for (int k = 0; k < WARPS * DIGITS; k += GROUP) {
            places[k + thread] = 0;
            if (!PTX) lanes[k + thread] = 0;
        }
        sync_group();
        EACH_ITEM atomic_inc(own_places + digit_of(key[r], pass));
        sync_group();

        // From here on, each of the first work-items also stands for a digit.
        uint of_digit = 0;
        if (thread < DIGITS) {
            UNROLLED for (int k = 0; k < WARPS; ++k) of_digit += places[k * DIGITS + thread];
            if (ONLY_COUNTS) *own_word = of_digit;
            if (LOOKS_BACK && get_group_id(0) != 0) *own_word = STATUS(pass, 0) | of_digit;
        }
#if !ONLY_COUNTS
        const uint digit_start = sum_before(of_digit, sums);
        index_t earlier = digit_start;
#if LOOKS_BACK
        if (get_group_id(0) == 0) {
            earlier = sum_before(thread < DIGITS ? digit_counts[pass * DIGITS + thread] : 0, sums + WARPS);
            if (thread < DIGITS) *own_word = STATUS(pass, 1) | (earlier + of_digit);
        }
#else
        if (!IS_ALONE && thread < DIGITS) earlier = *own_word;
#endif
        if (thread < DIGITS) {
            uint next = digit_start;
            UNROLLED for (int k = 0; k < WARPS; ++k) {
                const uint of_warp = places[k * DIGITS + thread];
                places[k * DIGITS + thread] = next;
                next += of_warp;
            }
        }
        sync_group();

        uint place[ITEMS];
        EACH_ITEM {
            place[r] = take_place(own_places, lanes + (PTX ? 0 : thread / WARP * DIGITS), digit_of(key[r], pass));
            staged.keys[place[r]] = key[r];
        }
#if HAS_IN1
        in1_t item[ITEMS];
        if (reads_inputs) {
            EACH_ITEM {
                read_element(operands, start + min(first + r * WARP, count - 1), &in);
                item[r] = in.in1;
            }
        } else {
            EACH_ITEM item[r] = items[start + min(first + r * WARP, count - 1)];
        }
#endif
        if (thread < DIGITS) {
#if LOOKS_BACK
            if (get_group_id(0) != 0) {
                earlier = look_back(board, pass);
                *own_word = STATUS(pass, 1) | (earlier + of_digit);
            }
#endif
            offsets[thread] = earlier - digit_start;
        }
        sync_group();

        index_t target[ITEMS];
        EACH_ITEM {
            const int k = r * GROUP + thread;
            const in0_t next = staged.keys[k];
            target[r] = offsets[digit_of(next, pass)] + k;
            if (k < count) spare_keys[target[r]] = next;
        }
#if HAS_IN1
        sync_group();
        EACH_ITEM staged.items[place[r]] = item[r];
        sync_group();
        EACH_ITEM if (r * GROUP + thread < count) spare_items[target[r]] = staged.items[r * GROUP + thread];
        EXCHANGE(in1_t, items, spare_items)
#endif
        EXCHANGE(in0_t, keys, spare_keys)
        if (!IS_ALONE) return;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
    }
}
)cl";

// One work-item on a long tile. Each digit collects a whole vector before it writes, since 256
// streams of single keys would overrun a processor's caches and its table of pages.
inline constexpr std::string_view radix_run = R"cl(
// The inputs are read a vector at a time; later passes read their keys where they lie.
#define FOR_EACH_KEY(action) \
    if (reads_inputs) { \
        for (index_t at = start; at < end; at += LANES) { \
            lanes_t in; \
            read_lanes(operands, at, &in); \
            const int live = min(end - at, (index_t)LANES); \
            for (int k = 0; k < live; ++k) { action(in.in0[k], in.in1[k], k) } \
        } \
    } else { \
        _Pragma("unroll 4") for (long at = start; at < end; ++at) { action(keys[at], items[at], at) } \
    }

// Four tables, so that equal neighbours do not wait for each other.
#define COUNT(key, item, k) ++counts[(k) & 3][digit_of(key, pass)];

#define WRITE_SINGLY(digit, from, to) \
    for (index_t p = from; p < to; ++p) { \
        spare_keys[p] = held_keys[digit][p % LANES]; \
        IF_ITEMS(spare_items[p] = held_items[digit][p % LANES];) \
    }
#define MOVE(key, item, k) \
    const in0_t own = key; \
    const size_t digit = digit_of(own, pass), place = next[digit]++; \
    held_keys[digit][place % LANES] = own; \
    IF_ITEMS(held_items[digit][place % LANES] = item;) \
    if (place % LANES == LANES - 1) { \
        const index_t line = place - (LANES - 1); \
        if (line >= firsts[digit]) { \
            store_in0(spare_keys + line, held_keys[digit], past_cache); \
            IF_ITEMS(store_in1(spare_items + line, held_items[digit], past_cache);) \
        } else { \
            WRITE_SINGLY(digit, firsts[digit], line + LANES) \
        } \
    }

KERNEL(OPERANDS, PARAMETERS) {
    const index_t start = get_group_id(0) * tile_size, end = min(start + tile_size, (long)given.count);
    global index_t* const own_words = board + get_group_id(0) * DIGITS;
    FOR_EACH_PASS {
        index_t firsts[DIGITS], next[DIGITS];
        if (ONLY_COUNTS || IS_ALONE) {
            index_t counts[4][DIGITS] = {{0}}, sum = 0;
            FOR_EACH_KEY(COUNT)
            for (int digit = 0; digit < DIGITS; ++digit) {
                const index_t count = counts[0][digit] + counts[1][digit] + counts[2][digit] + counts[3][digit];
                if (ONLY_COUNTS) own_words[digit] = count;
                next[digit] = firsts[digit] = sum;
                sum += count;
            }
        } else {
            for (int digit = 0; digit < DIGITS; ++digit) next[digit] = firsts[digit] = own_words[digit];
        }
#if !ONLY_COUNTS
        in0_t held_keys[DIGITS][LANES] __attribute__((aligned(64)));
        IF_ITEMS(in1_t held_items[DIGITS][LANES] __attribute__((aligned(64)));)
        FOR_EACH_KEY(MOVE)
        for (int digit = 0; digit < DIGITS; ++digit) WRITE_SINGLY(digit, max(firsts[digit], next[digit] & -LANES), next[digit])
        EXCHANGE(in0_t, keys, spare_keys)
        EXCHANGE(in1_t, items, spare_items)
#endif
    }
}
)cl";

inline constexpr std::string_view radix_constants =
    "KEY_BITS IS_SIGNED INFINITY_BITS DESCENDING SOURCE IS_ALONE ITEMS WINDOW";
inline constexpr skeleton count_digits{radix_constants, {sort_order, radix_common, radix_count}};
inline constexpr skeleton sum_digits{"", {radix_common, radix_sum}};
inline constexpr skeleton radix_tiles{radix_constants, {sort_order, radix_common, radix_tile}};
inline constexpr skeleton radix_runs{radix_constants, {sort_order, radix_common, radix_run}};

}  // namespace sinter::detail::skeletons
