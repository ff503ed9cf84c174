#include <sinter/codegen/library.hpp>

#include <array>
#include <map>
#include <set>

#include <sinter/base/error.hpp>
#include <sinter/codegen/cpu_math.hpp>
#include <sinter/codegen/text.hpp>

namespace sinter::detail {
namespace {

struct library_function {
    std::string_view name;
    /// The first function of a name that applies is the one used. Null applies everywhere.
    bool (*applies)(const policy&, lane_type);
    std::string_view text;
};

bool is_signed_type(const policy& /*unused*/, lane_type type) {
    return is_signed_integer(type.element);
}
bool on_gpu(const policy& target, lane_type /*unused*/) { return target.is_gpu(); }
bool can_stream(const policy& target, lane_type /*unused*/) { return target.streaming_bytes != 0; }

bool has_ptx(const policy& target, lane_type /*unused*/) { return target.ptx; }

bool is_wide(const policy& /*unused*/, lane_type type) { return size_of(type.element) == 8; }
bool is_word(const policy& /*unused*/, lane_type type) {
    return size_of(type.element) == 4 && !is_floating(type.element);
}
bool is_wide_integer(const policy& target, lane_type type) {
    return is_wide(target, type) && !is_floating(type.element);
}
bool is_float_with_ptx(const policy& target, lane_type type) {
    return target.ptx && type.element == element_type::float32;
}
bool is_double_with_ptx(const policy& target, lane_type type) {
    return target.ptx && type.element == element_type::float64;
}

// NVIDIA's compiler splits a vector of bytes into several accesses, but not a vector of words.
bool narrow_on_gpu(const policy& target, lane_type type) {
    return target.is_gpu() && size_of(type.element) < 4 &&
           size_of(type.element) * type.lanes == tuning::gpu_access_bytes;
}

constexpr auto library_functions = std::to_array<library_function>({
    {"min", nullptr, R"(
{T} sinter_min_{T}({T} a, {T} b) { return select(a, b, convert_{M}((b < a) | (b != b))); })"},
    {"max", nullptr, R"(
{T} sinter_max_{T}({T} a, {T} b) { return select(a, b, convert_{M}((b > a) | (b != b))); })"},
    {"abs", nullptr, R"(
{T} sinter_abs_{T}({T} a) { return select(a, as_{T}(-as_{U}(a)), convert_{M}(a < ({T})(0))); })"},

    // Dividing by 0, or the lowest value by -1, is undefined: those lanes divide by 1.
    {"divisor", is_signed_type, R"(
{T} sinter_divisor_{T}({T} b) { return select(b, ({T})(1), convert_{M}((b == 0) | (b == -1))); })"},
    {"divisor", nullptr, R"(
{T} sinter_divisor_{T}({T} b) { return max(b, ({T})(1)); })"},
    {"quotient", is_signed_type, R"(
{T} sinter_quotient_{T}({T} a, {T} b) {
    return select(a / sinter_divisor_{T}(b), as_{T}(-as_{U}(a)), convert_{M}(b == -1));
})"},
    {"quotient", nullptr, R"(
{T} sinter_quotient_{T}({T} a, {T} b) { return a / sinter_divisor_{T}(b); })"},
    {"modulo", nullptr, R"(
{T} sinter_modulo_{T}({T} a, {T} b) { return a % sinter_divisor_{T}(b); })"},

    // Up to 16, repeated squaring stays within the 16 ulp that OpenCL allows pow.
    {"power", nullptr, R"(
{T} sinter_power_{T}({T} x, {S} exponent) {
    if (exponent == 2) return x * x;
    if (exponent == -1) return 1 / x;
    if (!(exponent >= 0 && exponent <= 16 && exponent == ({S})(int)exponent))
        return sinter_pow_{T}(x, ({T})(exponent));
    {T} result = 1;
    for (int bits = (int)exponent; bits != 0; bits >>= 1, x *= x)
        if (bits & 1) result *= x;
    return result;
})"},

    // The lanes of a vector, from or to any places.
    {"gather32", nullptr, R"(
{T} sinter_gather32_{T}(global const {S}* p, int{W} at) { return ({T})({each p[at.s#]}); })"},
    {"gather64", nullptr, R"(
{T} sinter_gather64_{T}(global const {S}* p, long{W} at) { return ({T})({each p[at.s#]}); })"},
    {"spread32", nullptr, R"(
void sinter_spread32_{T}(global {S}* p, int{W} at, {T} v) { {each p[at.s#] = v.s#}; })"},
    {"spread64", nullptr, R"(
void sinter_spread64_{T}(global {S}* p, long{W} at, {T} v) { {each p[at.s#] = v.s#}; })"},

    // Edge rules, for coordinates within one period of the axis, and for any.
    {"wrap", nullptr, R"(
{T} sinter_wrap_{T}({T} i, {S} n) { return i < 0 ? i + n : i >= n ? i - n : i; })"},
    {"far_wrap", nullptr, R"(
{T} sinter_far_wrap_{T}({T} i, {S} n) { return sinter_wrap_{T}(i % n, n); })"},
    {"reflect", nullptr, R"(
{T} sinter_reflect_{T}({T} i, {S} n) { return i < 0 ? -i : i >= n ? n - 1 - (i - (n - 1)) : i; })"},
    {"far_reflect", nullptr, R"(
{T} sinter_far_reflect_{T}({T} i, {S} n) {
    return sinter_reflect_{T}(sinter_far_wrap_{T}(i, max(2 * (n - 1), ({S})1)), n);
})"},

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

    // The value of the work-item whose number differs in one bit.
    {"relay", nullptr, R"(
{T} sinter_relay_{T}({T} value, int distance, local ulong* memory) {
    memory[get_local_id(0)] = as_{U}(value);
    barrier(CLK_LOCAL_MEM_FENCE);
    const {U} other = ({U})memory[get_local_id(0) ^ distance];
    barrier(CLK_LOCAL_MEM_FENCE);
    return as_{T}(other);
})"},
    {"shuffle", nullptr, R"cl(
uint sinter_shuffle_uint(uint value, int distance) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(distance));
    return value;
})cl"},
    {"partner", has_ptx, R"(
{T} sinter_partner_{T}({T} value, int distance, local ulong* memory) {
    if (distance >= 32) return sinter_relay_{T}(value, distance, memory);
    const ulong bits = as_{U}(value);
    const uint high = sizeof({T}) == 8 ? sinter_shuffle_uint(bits >> 32, distance) : 0;
    return as_{T}(({U})upsample(high, sinter_shuffle_uint(bits, distance)));
})"},
    {"partner", nullptr, R"(
{T} sinter_partner_{T}({T} value, int distance, local ulong* memory) {
    return sinter_relay_{T}(value, distance, memory);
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

    // read and write need an address that is aligned to the vector; load and store take any.
    {"read", narrow_on_gpu, R"(
{T} sinter_read_{T}(global const {S}* p) { return as_{T}(*(global const uint4*)p); })"},
    {"read", nullptr, R"(
{T} sinter_read_{T}(global const {S}* p) { return *(global const {T}*)p; })"},
    {"write", narrow_on_gpu, R"(
void sinter_write_{T}(global {S}* p, {T} v) { *(global uint4*)p = as_uint4(v); })"},
    {"write", nullptr, R"(
void sinter_write_{T}(global {S}* p, {T} v) { *(global {T}*)p = v; })"},
    {"load", on_gpu, R"(
{T} sinter_load_{T}(global const {S}* p) {
    return (size_t)p % sizeof({T}) == 0 ? sinter_read_{T}(p) : vload{W}(0, p);
})"},
    {"load", nullptr, R"(
{T} sinter_load_{T}(global const {S}* p) { return vload{W}(0, p); })"},
    {"store", on_gpu, R"(
void sinter_store_{T}(global {S}* p, {T} v) {
    if ((size_t)p % sizeof({T}) == 0) sinter_write_{T}(p, v);
    else vstore{W}(v, 0, p);
})"},
    {"store", nullptr, R"(
void sinter_store_{T}(global {S}* p, {T} v) { vstore{W}(v, 0, p); })"},

    // The volatile store keeps the compiler from merging the two branches into one plain store.
    {"stream", can_stream, R"(
void sinter_stream_{T}(global {S}* p, {T} v, int past_cache) {
    typedef {T} unaligned __attribute__((aligned(sizeof({S}))));
    if (past_cache && (size_t)p % sizeof({T}) == 0) __builtin_nontemporal_store(v, (global {T}*)p);
    else *(volatile global unaligned*)p = v;
})"},
});

lane_type lane_type_named(std::string_view name) {
    static const auto types = [] {
        std::map<std::string, lane_type, std::less<>> all;
        for (int type = 1; type <= static_cast<int>(element_type::float64); ++type) {
            for (std::size_t lanes = 1; lanes <= 16; lanes *= 2) {
                const lane_type next{static_cast<element_type>(type), lanes};
                all.emplace(next.name(), next);
            }
        }
        return all;
    }();
    return types.at(std::string(name));
}

std::string definition_of(std::string_view name, lane_type type, const policy& target) {
    for (const library_function& function : library_functions)
        if (function.name == name &&
            (function.applies == nullptr || function.applies(target, type)))
            return fill(function.text, type);
    if (auto text = cpu_math_definition(name, type, target)) return *std::move(text);
    throw error("internal error: no OpenCL function is named " + std::string(name));
}

void define_callees(std::string_view code, const policy& target, std::set<std::string>& defined,
                    std::string& text) {
    constexpr std::string_view prefix = "sinter_";
    for (auto at = code.find(prefix); at != code.npos; at = code.find(prefix, at)) {
        at += prefix.size();
        const std::string_view call = code.substr(at, code.find('(', at) - at);
        if (!defined.emplace(call).second) continue;
        const std::size_t split = call.rfind('_');
        const std::string definition =
            definition_of(call.substr(0, split), lane_type_named(call.substr(split + 1)), target);
        define_callees(definition, target, defined, text);
        text += "static inline " + definition.substr(1) + "\n";
    }
}

}  // namespace

std::string library_for(std::string_view code, const policy& target) {
    std::set<std::string> defined;
    std::string text;
    define_callees(code, target, defined, text);
    return text;
}

}  // namespace sinter::detail
