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

/// A reduction pays for each group, so its work-items take several steps.
std::int64_t gpu_steps(const kernel_source& kernel, const policy& target, std::int64_t all_steps) {
    if (kernel.arguments.scratch_words == 0) return 1;
    const auto resident_groups = 8 * static_cast<std::int64_t>(target.compute_units);
    return std::max(std::clamp(divide_up(all_steps, resident_groups), target.least_reduction_steps,
                               target.most_reduction_steps),
                    divide_up(all_steps, target.most_reduction_groups));
}

}  // namespace

geometry geometry_for(const kernel_source& kernel, const policy& target, std::int64_t first,
                      std::int64_t count) {
    const std::int64_t step = kernel.lanes * static_cast<std::int64_t>(target.group_size);
    const std::int64_t chunk = target.is_gpu()
                                   ? step * gpu_steps(kernel, target, divide_up(count, step))
                                   : cpu_chunk(kernel, target, count);
    geometry result;
    result.groups = std::max<std::int64_t>(divide_up(count, chunk), 1);
    result[launch_value::first] = first;
    result[launch_value::count] = count;
    result[launch_value::chunk] = chunk;
    result[launch_value::stream] =
        count * kernel.bytes_per_position >= static_cast<std::int64_t>(target.streaming_bytes) ? 1
                                                                                               : 0;
    return result;
}

}  // namespace sinter::detail
