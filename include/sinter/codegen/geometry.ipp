#include <sinter/codegen/geometry.hpp>

#include <algorithm>

namespace sinter::detail {
namespace {

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// Enough chunks to balance the cores, but none so small that handing it out costs more than it.
std::int64_t cpu_chunk(const kernel_source& kernel, const policy& target, std::int64_t count) {
    constexpr std::int64_t whole_lines = 64;
    const auto chunks =
        static_cast<std::int64_t>(target.compute_units) * tuning::cpu_chunks_per_core;
    const std::int64_t chunk =
        std::clamp(divide_up(count, chunks), tuning::cpu_least_chunk_work / kernel.work,
                   tuning::cpu_largest_chunk);
    return divide_up(chunk, whole_lines) * whole_lines;
}

}  // namespace

geometry geometry_for(const kernel_source& kernel, const policy& target, std::int64_t first,
                      std::int64_t count) {
    const std::int64_t step = kernel.lanes * static_cast<std::int64_t>(target.group_size);
    const std::int64_t chunk = target.is_gpu() ? step : cpu_chunk(kernel, target, count);
    geometry result;
    result.groups = divide_up(count, chunk);
    result[launch_value::first] = first;
    result[launch_value::count] = count;
    result[launch_value::chunk] = chunk;
    result[launch_value::stream] =
        count * kernel.bytes_per_position >= static_cast<std::int64_t>(target.streaming_bytes) ? 1
                                                                                               : 0;
    return result;
}

}  // namespace sinter::detail
