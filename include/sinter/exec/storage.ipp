#include <sinter/exec/storage.hpp>

#include <fmt/format.h>

#include <sinter/base/error.hpp>
#include <sinter/base/record.hpp>
#include <sinter/exec/context_state.hpp>
#include <sinter/exec/exchange.hpp>

namespace sinter::detail {
namespace {

std::size_t bytes_of(std::int64_t count, element_type type) {
    return static_cast<std::size_t>(count) * size_of(type);
}

}  // namespace

buffer allocate_elements(part_state& device, element_type type, std::int64_t count) {
    const std::int64_t padded =
        (count + padding_elements - 1) / padding_elements * padding_elements;
    return device.commands.allocate(bytes_of(padded, type));
}

storage::storage(const context& devices, element_type element, const extents& extent)
    : owner(devices), type(element), shape(extent) {
    const context_state& state = owner.state();
    if (needs_double(type)) state.require_double();
    for (const interval range : partition_of(shape, state.weights)) {
        const device_info& info = state.parts[parts.size()]->commands.target().info();
        if (bytes_of(range.size(), type) > info.max_buffer_bytes)
            throw memory_error(fmt::format(
                "an array of shape {} needs {} bytes on {}, whose largest buffer is {} bytes; "
                "split it over more parts (a selector such as \"0,0\" uses one device twice)",
                to_string(shape), bytes_of(range.size(), type), describe(info),
                info.max_buffer_bytes));
        parts.push_back({range, {}});
    }
}

window storage::allocate(std::size_t part, interval range) const {
    if (range.empty()) return {range, {}};
    return {range, allocate_elements(*owner.state().parts[part], type, range.size())};
}

void storage::reserve() {
    for (std::size_t part = 0; part != parts.size(); ++part) {
        if (host) host->take_from_host(part);
        if (!parts[part].memory) parts[part] = allocate(part, parts[part].range);
    }
}

void storage::materialise() {
    if (host) return reserve();
    if (!is_blank) return;
    reserve();
    for (std::size_t part = 0; part != parts.size(); ++part)
        if (const buffer& memory = parts[part].memory)
            owner.state().parts[part]->commands.zero(memory, 0, memory.size());
    is_blank = false;
}

void storage::mark_written() {
    is_blank = false;
    replicas.clear();
}

void storage::replace_contents(storage& from) {
    if (is_shared() || from.is_shared()) {
        from.materialise();
        reserve();
        exchange moves;
        for (std::size_t part = 0; part != parts.size(); ++part)
            moves.fetch(from, parts[part].range, *this, part, parts[part]);
        moves.run();
    } else {
        std::swap(parts, from.parts);
    }
    mark_written();
}

void storage::release() {
    for (window& part : parts) part.memory = {};
    replicas.clear();
    is_blank = true;
}

buffer_range storage::bytes_in(std::size_t part, const window& held, interval range) const {
    if (range.empty()) return {};
    if (host) host->take_from_host(part);
    return {&owner.state().parts[part]->commands, &held.memory,
            bytes_of(range.first - held.range.first, type), bytes_of(range.size(), type)};
}

void storage::require_unmapped() const {
    if (!mapped_parts.empty())
        throw error(
            "this array is mapped; let the result of map() go out of scope before using it");
}

void storage::require_readable() const {
    if (access == kernel_access::write_only)
        throw error(
            "this array wraps a CL_MEM_WRITE_ONLY buffer, which a statement cannot read or scatter "
            "into; create the buffer with CL_MEM_READ_WRITE");
}

void storage::require_writable() const {
    if (access == kernel_access::read_only)
        throw error(
            "this array wraps read-only memory, which a statement cannot write; assign to a copy, "
            "or create the buffer with CL_MEM_READ_WRITE");
}

storage_handle make_storage(const context& owner, element_type type, const extents& shape) {
    return std::make_shared<storage>(owner, type, shape);
}

const extents& shape_of(const storage& data) { return data.shape; }
const context& context_of(const storage& data) { return data.owner; }

}  // namespace sinter::detail
