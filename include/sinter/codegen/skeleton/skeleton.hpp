#pragma once

// What all skeletons share. codegen/skeleton_inputs.hpp lists what is generated for them.

#include <array>
#include <string_view>

namespace sinter::detail {

/// OpenCL C that defines one kernel, named `skeleton`. Its parameters are OPERANDS, then buffers,
/// and then values of type `long`.
struct skeleton {
    std::string_view
        constants;  ///< The names of the macros that vary, with spaces. GROUP is one too.
    std::array<std::string_view, 3> texts;
};

namespace skeletons {

inline constexpr std::string_view common = R"cl(
#if LIMITS_REGISTERS
#define KERNEL kernel void skeleton  // NVIDIA ignores the limit beside a required size.
#else
#define KERNEL __attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void skeleton
#endif
#define UNROLLED _Pragma("unroll")
#define thread ((int)get_local_id(0))
#define sync_group() barrier(CLK_LOCAL_MEM_FENCE)
#define EXCHANGE(type, a, b) { global type* const was = a; a = b; b = was; }

// For what moves with the keys of a sort. OpenCL C has no variadic macros.
#if HAS_IN1
#define IF_ITEMS(statements) statements
#else
#define IF_ITEMS(statements)
#endif

#if PTX
// The word of another work-item in this warp: the one that many before, or the one of that number.
INLINE uint word_before(uint word, int distance) {
    asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(distance));
    return word;
}
INLINE uint word_of(uint word, int lane) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
    return word;
}
#endif
)cl";

}  // namespace skeletons
}  // namespace sinter::detail
