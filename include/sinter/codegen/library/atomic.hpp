#pragma once

// OpenCL C for atomic updates, and for what work-items and groups pass to each other.

#include <array>

#include <sinter/codegen/library/function.hpp>

namespace sinter::detail::library {

inline bool has_ptx(const policy& target, lane_type /*unused*/) { return target.ptx; }

inline bool is_wide(const policy& /*unused*/, lane_type type) { return size_of(type.element) == 8; }
inline bool is_word(const policy& /*unused*/, lane_type type) {
    return size_of(type.element) == 4 && !is_floating(type.element);
}
inline bool is_wide_integer(const policy& target, lane_type type) {
    return is_wide(target, type) && !is_floating(type.element);
}
inline bool is_float_with_ptx(const policy& target, lane_type type) {
    return target.ptx && type.element == element_type::float32;
}
inline bool is_double_with_ptx(const policy& target, lane_type type) {
    return target.ptx && type.element == element_type::float64;
}

inline constexpr auto atomic_functions = std::to_array<function>({
    // Atomic updates. A narrow element is updated within the word that holds it.
    {"swap", is_wide, R"(
ulong sinter_swap_{T}(global {T}* p, ulong old, ulong next) {
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    return atom_cmpxchg((global ulong*)p, old, next);
})"},
    {"swap", nullptr, R"(
{U} sinter_swap_{T}(global {T}* p, {U} old, {U} next) {
    const int skipped = (size_t)p % 4, shift = 8 * skipped;
    global uint* const word = (global uint*)((global uchar*)p - skipped);
    for (uint seen = (uint)old << shift;;) {
        const uint found = atomic_cmpxchg(word, seen, seen ^ (uint)(old ^ next) << shift);
        if (found == seen || ({U})(found >> shift) != old) return ({U})(found >> shift);
        seen = found;
    }
})"},
    {"looped_add", nullptr, R"(
void sinter_looped_add_{T}(global {T}* p, {T} v) {
    for ({U} old = 0, found; (found = sinter_swap_{T}(p, old, as_{U}(({T})(as_{T}(old) + v)))) != old;)
        old = found;
})"},
    {"add", is_word, R"(
void sinter_add_{T}(global {T}* p, {T} v) { atomic_add(p, v); })"},
    {"add", is_wide_integer, R"(
void sinter_add_{T}(global {T}* p, {T} v) {
    #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
    atom_add(p, v);
})"},
    // The instruction flushes subnormal floats, which only such small values can make.
    {"add", is_float_with_ptx, R"cl(
void sinter_add_float(global float* p, float v) {
    if (v != 0 && fabs(v) < 0x1p-100f) sinter_looped_add_float(p, v);
    else if (v != 0) asm volatile("red.global.add.f32 [%0], %1;" :: "l"(p), "f"(v) : "memory");
})cl"},
    {"add", is_double_with_ptx, R"cl(
void sinter_add_double(global double* p, double v) {
    asm volatile("red.global.add.f64 [%0], %1;" :: "l"(p), "d"(v) : "memory");
})cl"},
    {"add", nullptr, R"(
void sinter_add_{T}(global {T}* p, {T} v) { sinter_looped_add_{T}(p, v); })"},
    {"raise", is_word, R"(
void sinter_raise_{T}(global {T}* p, {T} v) { atomic_max(p, v); })"},
    {"raise", nullptr, R"(
void sinter_raise_{T}(global {T}* p, {T} v) {
    for ({U} old = 0, found; as_{T}(old) < v && (found = sinter_swap_{T}(p, old, v)) != old;) old = found;
})"},

    // Another work-item's value: of any in the group, or of the one in this warp whose number
    // differs in one bit.
    {"relay", nullptr, R"(
{T} sinter_relay_{T}({T} value, int from, local ulong* memory) {
    memory[get_local_id(0)] = as_{U}(value);
    barrier(CLK_LOCAL_MEM_FENCE);
    const {U} other = ({U})memory[from];
    barrier(CLK_LOCAL_MEM_FENCE);
    return as_{T}(other);
})"},
    {"shuffle", nullptr, R"cl(
uint sinter_shuffle_uint(uint value, int distance) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(distance));
    return value;
})cl"},
    {"partner", nullptr, R"(
{T} sinter_partner_{T}({T} value, int distance) {
    const ulong bits = as_{U}(value);
    const uint high = sizeof({T}) == 8 ? sinter_shuffle_uint(bits >> 32, distance) : 0;
    return as_{T}(({U})upsample(high, sinter_shuffle_uint(bits, distance)));
})"},

    // Words that pass between groups. OpenCL 1.2 keeps only atomics coherent across a device.
    {"publish", has_ptx, R"(
void sinter_publish_ulong(volatile global ulong* p, ulong word) { *p = word; })"},
    {"publish", nullptr, R"(
void sinter_publish_ulong(global ulong* p, ulong word) {
    atomic_xchg((global uint*)p, (uint)word);
    atomic_xchg((global uint*)p + 1, (uint)(word >> 32));
})"},
    {"collect", has_ptx, R"(
ulong sinter_collect_ulong(volatile global ulong* p) { return *p; })"},
    {"collect", nullptr, R"(
ulong sinter_collect_ulong(global ulong* p) {
    return upsample(atomic_add((global uint*)p + 1, 0), atomic_add((global uint*)p, 0));
})"},
    {"ticket", has_ptx, R"cl(
uint sinter_ticket_uint(global uint* counter) {
    asm volatile("membar.gl;" ::: "memory");
    const uint ticket = atomic_inc(counter);
    asm volatile("membar.gl;" ::: "memory");
    return ticket;
})cl"},
    {"ticket", nullptr, R"(
uint sinter_ticket_uint(global uint* counter) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    const uint ticket = atomic_inc(counter);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return ticket;
})"},
});

}  // namespace sinter::detail::library
