#pragma once

// How a scan's warps pass states, and how its groups learn those of earlier groups in one launch.

#include <string_view>

namespace sinter::detail::skeletons {

inline constexpr std::string_view scan_look_back = R"cl(
#if PTX
#define WARP 32
#define WORDS ((int)(sizeof(state) + 3) / 4)
typedef union { state all; uint words[WORDS]; } state_words;

INLINE state state_before(state own, int distance) {
    state_words moved = {own};
    UNROLLED for (int k = 0; k < WORDS; ++k) moved.words[k] = word_before(moved.words[k], distance);
    return moved.all;
}
INLINE state state_of_lane(state own, int lane) {
    state_words moved = {own};
    UNROLLED for (int k = 0; k < WORDS; ++k) moved.words[k] = word_of(moved.words[k], lane);
    return moved.all;
}
INLINE state scan_warp(OPERANDS, state own) {
    UNROLLED for (int distance = 1; distance < WARP; distance *= 2)
        own = join_if(operands, thread % WARP >= distance, state_before(own, distance), own);
    return own;
}

// Each word on the board carries the number of its launch, so it needs no fence and no clearing.
INLINE void publish(volatile global ulong* board, uint slot, uint epoch, state total) {
    const state_words given = {total};
    UNROLLED for (int k = 0; k < WORDS; ++k) board[slot * WORDS + k] = upsample(epoch, given.words[k]);
}
INLINE state await(volatile global ulong* board, uint slot, uint epoch) {
    state_words found;
    for (bool is_ready = false; !is_ready;) {
        is_ready = true;
        UNROLLED for (int k = 0; k < WORDS; ++k) {
            const ulong word = board[slot * WORDS + k];
            found.words[k] = (uint)word;
            is_ready &= word >> 32 == epoch;
        }
    }
    return found.all;
}

// The board holds the totals of single tiles, and on higher levels those of 32 tiles (a row), of 32
// rows and so on. A tile's prefix joins pieces of it in a fixed order, so its bits repeat, and no chain
// of waits runs through the tiles. The pieces are its own row so far, the RECENT rows before that, whose
// totals may not be there yet, and for the older rows up to 31 totals of each level.
#define LEVELS 7
#define PIECES (RECENT + LEVELS)
#define own_row ((uint)get_group_id(0) / WARP)
#define old_rows (own_row - min(own_row, (uint)RECENT))

INLINE uint level_start(int level) {
    uint slot = 0;
    for (int k = 0; k < level; ++k) slot += (uint)get_num_groups(0) >> 5 * k;
    return slot;
}

INLINE uint length_of_piece(int piece) {
    if (piece > RECENT) return (old_rows >> 5 * (piece - RECENT - 1)) % WARP;
    return piece == 0 ? (uint)get_group_id(0) % WARP : piece <= own_row ? WARP : 0;
}

INLINE uint start_of_piece(int piece) {
    const int level = piece - RECENT;
    return level > 0 ? level_start(level) + (old_rows >> 5 * level) * WARP : (own_row - piece) * WARP;
}

// Each warp waits for a piece, the last warp for the first. `total` is the tile's only there.
INLINE void look_back(OPERANDS, volatile global ulong* board, uint epoch, state total, local state* pieces) {
    const uint lane = thread % WARP;
    for (int piece = (GROUP - 1 - thread) / WARP; piece < PIECES; piece += GROUP / WARP) {
        const uint length = length_of_piece(piece);
        if (length == 0) continue;
        // Asking too soon only slows the tiles that are still to publish.
        asm volatile("nanosleep.u32 %0;" :: "r"(DELAY));
        const state sum = scan_warp(operands, await(board, start_of_piece(piece) + min(lane, length - 1), epoch));
        if (lane == length - 1) pieces[piece] = sum;
        if (lane == length - 1 && piece == 0 && length == WARP - 1)
            publish(board, level_start(1) + own_row, epoch, join(operands, sum, total));
    }
}

INLINE state join_pieces(OPERANDS, volatile global ulong* board, uint epoch, local state* pieces) {
    // Where the oldest recent row ends a run of 32, the last tile of this row publishes that run.
    if (thread == 0 && get_group_id(0) % WARP == WARP - 1 && own_row >= RECENT) {
        state run = pieces[RECENT];
        for (int level = 1; level < LEVELS && length_of_piece(RECENT + level) == WARP - 1; ++level) {
            run = join(operands, pieces[RECENT + level], run);
            publish(board, level_start(level + 1) + (old_rows >> 5 * level), epoch, run);
        }
    }
    state prefix = nothing();
    bool has_prefix = false;
    UNROLLED for (int piece = 0; piece < PIECES; ++piece) {
        if (length_of_piece(piece) == 0) continue;
        prefix = has_prefix ? join(operands, pieces[piece], prefix) : pieces[piece];
        has_prefix = true;
    }
    return prefix;
}
#else
#define WARP 1
#define state_before(own, distance) (own)
#define state_of_lane(own, lane) (own)
INLINE state scan_warp(OPERANDS, state own) { return own; }
#endif
)cl";

}  // namespace sinter::detail::skeletons
