#pragma once

// The product of a sparse matrix of any pattern and input 0. The host has cut the rows into blocks
// of at most a tile of entries, and a longer row into several, so each group has the same work.

#include <cstdint>

#include <sinter/codegen/skeleton/skeleton.hpp>

namespace sinter::detail::skeletons {

inline constexpr std::int32_t sparse_tile = 2048;
/// A work-item adds up to this many products one by one.
inline constexpr std::int32_t sparse_short_row = 32;

struct sparse_block {
    std::int64_t first_entry;
    std::int32_t first_row;
    std::int16_t rows;
    std::int16_t has_long_rows;
    std::int32_t entries;
    std::int32_t first_column;  ///< Added to each of its columns.
    std::int32_t first_end;     ///< Among the rows' ends, which count from its first entry.
    std::int32_t partial;       ///< Where a piece of a long row leaves its sum; otherwise -1.
};

struct sparse_long_row {
    std::int32_t row;
    std::int32_t first_partial;
    std::int32_t partials;
};

inline constexpr std::string_view sparse_product = R"cl(
typedef struct { long first_entry; int first_row; short rows, has_long_rows; int entries, first_column, first_end, partial; } block_t;
#if HAS_NARROW_COLUMNS
typedef ushort column_t;
#else
typedef int column_t;
#endif
#if RESULT_BYTES == 8
typedef double real_t;
#else
typedef float real_t;
#endif
#if VALUE_BYTES == 8
typedef double part_t;
#else
typedef float part_t;
#endif
typedef struct __attribute__((aligned(VALUE_BYTES * (1 + IS_COMPLEX)))) { part_t parts[1 + IS_COMPLEX]; } value_t;

#define MATRIX global const column_t* restrict columns, global const ushort* restrict places, \
    global const uchar* restrict entries, global const value_t* restrict table, global const in0_t* restrict received
#define product_at(k) product(operands, columns, entries, table, received, block.first_entry + (k), block.first_column)
#define place_at(k) (IS_SORTED ? read_once_16(places + block.first_entry + (k)) : (k))

// The matrix is read once, and should not push the vector out of the cache.
#if PTX
#define READ_ONCE(bits, type, instruction, kind) INLINE type read_once_##bits(global const void* p) { \
    type word;                                                                                        \
    asm(instruction " %0, [%1];" : kind(word) : "l"(p));                                              \
    return word;                                                                                      \
}
#else
#define READ_ONCE(bits, type, instruction, kind) \
    INLINE type read_once_##bits(global const void* p) { return *(global const type*)p; }
#endif
READ_ONCE(16, ushort, "ld.global.cs.u16", "=h")
READ_ONCE(32, uint, "ld.global.cs.u32", "=r")
READ_ONCE(64, ulong, "ld.global.cs.u64", "=l")

INLINE value_t value_at(global const uchar* entries, global const value_t* table, long entry) {
    if (HAS_TABLE) return table[entries[entry]];
    value_t value;
    for (int k = 0; k <= IS_COMPLEX; ++k) {
        global const part_t* const p = ((global const value_t*)entries)[entry].parts + k;
#if VALUE_BYTES == 8
        value.parts[k] = as_double(read_once_64(p));
#else
        value.parts[k] = as_float(read_once_32(p));
#endif
    }
    return value;
}

INLINE in0_t product(OPERANDS, global const column_t* columns, global const uchar* entries,
                     global const value_t* table, global const in0_t* received, long entry, int first_column) {
    const int column = first_column + (HAS_NARROW_COLUMNS ? read_once_16(columns + entry) : read_once_32(columns + entry));
    const value_t value = value_at(entries, table, entry);
    element_t in;
    if (IS_FAR) in.in0 = received[column];
    else read_element(operands, column, &in);
#if IS_COMPLEX
    return (real_t)value.parts[0] * in.in0 + (real_t)value.parts[1] * (in0_t)(-in.in0.y, in.in0.x);
#else
    return (real_t)value.parts[0] * in.in0;
#endif
}

INLINE void write_row(global in0_t* results, global in0_t* partials, block_t block, int row, in0_t sum) {
    if (block.partial >= 0) partials[block.partial] = sum;
    else results[block.first_row + row] = IS_FAR ? results[block.first_row + row] + sum : sum;
}

#define ITEMS 8
#define SPREAD(k) ((k) + (k) / ITEMS)  // against bank conflicts

INLINE in0_t sum_of_items(local const in0_t* items) {
    in0_t sum = 0;
    UNROLLED for (int k = 0; k < ITEMS; ++k) sum += items[k];
    return sum;
}

KERNEL(OPERANDS, MATRIX, global const block_t* restrict blocks, global const ushort* restrict row_ends,
       global in0_t* results, global in0_t* partials, long block_count) {
#if GROUP == 1
    const long first = get_group_id(0) * block_count / get_num_groups(0);
    for (long next = first; next < (get_group_id(0) + 1) * block_count / get_num_groups(0); ++next) {
        const block_t block = blocks[next];
        in0_t products[IS_SORTED ? TILE : 1];
        for (int k = 0; IS_SORTED && k < block.entries; ++k) products[place_at(k)] = product_at(k);
        for (int row = 0, k = 0; row < block.rows; ++row) {
            in0_t sum = 0;
            for (const int end = row_ends[block.first_end + row]; k < end; ++k) sum += IS_SORTED ? products[k] : product_at(k);
            write_row(results, partials, block, row, sum);
        }
    }
#else
    // The products are made side by side, whatever their rows; a long row then adds chunks of them.
    local in0_t products[SPREAD(TILE)], chunks[SPREAD(GROUP)], spans[GROUP / ITEMS];
    const block_t block = blocks[get_group_id(0)];
    global const ushort* const ends = row_ends + block.first_end;
    uint start = thread == 0 ? 0 : ends[min(thread, (int)block.rows) - 1], end = ends[min(thread, block.rows - 1)];
    if (block.entries != 0) {
        in0_t own[ITEMS];
        uint place[ITEMS];
        UNROLLED for (int r = 0; r < ITEMS; ++r) {
            const int k = min(r * GROUP + thread, block.entries - 1);
            own[r] = product_at(k);
            place[r] = place_at(k);
        }
        UNROLLED for (int r = 0; r < ITEMS; ++r)
            if (r * GROUP + thread < block.entries) products[SPREAD(place[r])] = own[r];
    }
    sync_group();
    if (block.has_long_rows) {
        if ((thread + 1) * ITEMS <= block.entries) chunks[SPREAD(thread)] = sum_of_items(products + thread * (ITEMS + 1));
        sync_group();
        if ((thread + 1) * ITEMS * ITEMS <= block.entries) spans[thread] = sum_of_items(chunks + thread * (ITEMS + 1));
        sync_group();
    }
    for (int row = thread; row < block.rows; row += GROUP) {
        if (row != thread) start = ends[row - 1], end = ends[row];
        in0_t sum = 0;
        uint k = start;
        if (end - start > SHORT_ROW) {
            for (; k % ITEMS != 0; ++k) sum += products[SPREAD(k)];
            for (; k + ITEMS <= end && k % (ITEMS * ITEMS) != 0; k += ITEMS) sum += chunks[SPREAD(k / ITEMS)];
            for (; k + ITEMS * ITEMS <= end; k += ITEMS * ITEMS) sum += spans[k / (ITEMS * ITEMS)];
            for (; k + ITEMS <= end; k += ITEMS) sum += chunks[SPREAD(k / ITEMS)];
        }
        _Pragma("unroll 4") for (; k < end; ++k) sum += products[SPREAD(k)];
        write_row(results, partials, block, row, sum);
    }
#endif
}
)cl";

inline constexpr std::string_view sparse_long_rows = R"cl(
typedef struct { int row, first_partial, partials; } long_row_t;

KERNEL(OPERANDS, global const long_row_t* long_rows, global const in0_t* partials, global in0_t* results) {
    const long_row_t own = long_rows[get_global_id(0)];
    in0_t sum = IS_FAR ? results[own.row] : (in0_t)(0);
    _Pragma("unroll 8") for (int k = 0; k < own.partials; ++k) sum += partials[own.first_partial + k];
    results[own.row] = sum;
}
)cl";

inline constexpr std::string_view sparse_pack = R"cl(
KERNEL(OPERANDS, global const int* positions, global in0_t* packed, long count, long each) {
    const long end = min((long)(get_global_id(0) + 1) * each, count);
    for (long k = get_global_id(0) * each; k < end; ++k) {
        element_t in;
        read_element(operands, positions[k], &in);
        packed[k] = in.in0;
    }
}
)cl";

inline constexpr skeleton multiply_rows{
    "IS_FAR TILE SHORT_ROW IS_SORTED HAS_NARROW_COLUMNS HAS_TABLE IS_COMPLEX VALUE_BYTES "
    "RESULT_BYTES",
    {sparse_product}};
inline constexpr skeleton finish_long_rows{"IS_FAR", {sparse_long_rows}};
inline constexpr skeleton pack_elements{"", {sparse_pack}};

}  // namespace sinter::detail::skeletons
