#include <sinter/interop/opencl.hpp>

#include <fmt/format.h>
#include <mutex>

#include <sinter/base/error.hpp>
#include <sinter/device/foreign.hpp>
#include <sinter/exec/recording.hpp>

namespace sinter {
namespace {

std::size_t checked_part_number(const context& devices, part_number part) {
    if (!part && devices.size() != 1)
        throw range_error(
            fmt::format("this context has {} parts; give the number of one", devices.size()));
    if (part && *part >= devices.size())
        throw range_error(
            fmt::format("there is no part {} in a context of {} parts", *part, devices.size()));
    return part.value_or(0);
}

detail::queue& commands_of_part(const context& devices, part_number part) {
    return devices.state().parts[checked_part_number(devices, part)]->commands;
}

void enqueue_pending_statements(const context& devices) {
    const std::scoped_lock lock(devices.state().mutex);
    detail::run_all_pending(devices.state());
}

}  // namespace

context context_from(const std::vector<_cl_command_queue*>& queues,
                     const std::vector<double>& weights, const context_options& options) {
    std::vector<device> targets;
    targets.reserve(queues.size());
    for (_cl_command_queue* queue : queues) targets.push_back(detail::device_of_queue(queue));
    return context(std::make_shared<detail::context_state>(targets, weights, options, queues));
}

context context_from(_cl_command_queue* queue, const context_options& options) {
    return context_from(std::vector{queue}, {}, options);
}

_cl_command_queue* queue_of(const context& devices, part_number part) {
    const detail::queue& commands = commands_of_part(devices, part);
    enqueue_pending_statements(devices);
    return commands.handle();
}

_cl_context* opencl_context_of(const context& devices, part_number part) {
    return commands_of_part(devices, part).context_handle();
}

row_range rows_of(const context& devices, std::size_t extent, part_number part) {
    const detail::interval rows = detail::partition_of(
        detail::make_extents(extent), devices.state().weights)[checked_part_number(devices, part)];
    return {static_cast<std::size_t>(rows.first), static_cast<std::size_t>(rows.size())};
}

event event_of(const context& devices, part_number part) {
    detail::queue& commands = commands_of_part(devices, part);
    enqueue_pending_statements(devices);
    return event(detail::mark_queue(commands));
}

void wait_for(const context& devices, _cl_event* awaited) {
    enqueue_pending_statements(devices);
    for (const auto& part : devices.state().parts) detail::order_after(part->commands, awaited);
}

_cl_mem* detail::buffer_of_part(const storage_handle& data, part_number part) {
    return data ? hand_out(data, checked_part_number(data->owner, part)) : nullptr;
}

}  // namespace sinter
