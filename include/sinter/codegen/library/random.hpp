#pragma once

// OpenCL C for random bits.

#include <array>

#include <sinter/codegen/library/function.hpp>

namespace sinter::detail::library {

inline constexpr auto random_functions = std::to_array<function>({
    // The state lies in 64-bit lanes, where a processor's widening multiplication leaves it.
    {"philox", nullptr, R"(
void sinter_philox_{T}({T} words[4], {L} block, ulong stream, ulong seed) {
    {L} a = block, b = block >> 32, c = stream, d = stream >> 32;
    uint key_low = (uint)seed, key_high = (uint)(seed >> 32);
    #pragma unroll
    for (int round = 0; round < 10; ++round, key_low += 0x9E3779B9u, key_high += 0xBB67AE85u) {
        const {L} p = (a & 0xFFFFFFFFul) * 0xD2511F53ul, q = (c & 0xFFFFFFFFul) * 0xCD9E8D57ul;
        a = (q >> 32) ^ b ^ (ulong)key_low;
        c = (p >> 32) ^ d ^ (ulong)key_high;
        b = q;
        d = p;
    }
    words[0] = convert_{T}(a), words[1] = convert_{T}(b);
    words[2] = convert_{T}(c), words[3] = convert_{T}(d);
})"},
});

}  // namespace sinter::detail::library
