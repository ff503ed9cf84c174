#include <sinter/codegen/signature.hpp>

#include <fmt/format.h>
#include <algorithm>
#include <array>

#include <sinter/codegen/text.hpp>

namespace sinter::detail {
namespace {

constexpr auto launch_value_names = std::to_array<std::string_view>(
    {"first", "count", "chunk", "stream", "fault_base", "totals_at", "earlier_totals", "hand_on_at",
     "mail_at", "columns", "tile_rows", "across", "team_log", "share_first", "slot_stride"});
static_assert(launch_value_names.size() == static_cast<std::size_t>(launch_value::size_of_enum));

}  // namespace

std::string signature::field_for(field::source from, std::size_t which, element_type type,
                                 std::string name) {
    const auto known = std::ranges::find_if(
        fields, [&](const field& next) { return next.from == from && next.which == which; });
    if (known != fields.end()) return "given." + known->name;
    if (from == field::source::tape) ++tape_values_;
    fields.push_back({from, which, type, std::move(name)});
    return "given." + fields.back().name;
}

std::string signature::tape_value(const node& argument) {
    return field_for(field::source::tape, argument.origin(), argument.type,
                     fmt::format("s{}", tape_values_));
}

std::string signature::launch(launch_value which, element_type type) {
    const auto index = static_cast<std::size_t>(which);
    return field_for(field::source::launch, index, type, std::string(launch_value_names.at(index)));
}

std::string signature::fill_launch_values(std::string text, element_type type) {
    for (std::size_t k = 0; k != launch_value_names.size(); ++k) {
        const std::string_view name = launch_value_names.at(k);
        if (text.find(fmt::format("{{{}}}", name)) != text.npos)
            text = fill(text, {{name, launch(static_cast<launch_value>(k), type)}});
    }
    return text;
}

std::string signature::offset_of(std::size_t buffer, element_type type) {
    return field_for(field::source::offset, buffer, type, buffer_name(buffer) + "_offset");
}

std::string signature::fault_words() {
    has_checks = true;
    return "faults";
}

std::size_t signature::buffer_for(const program& work, node_id access, bool renamed) {
    const node_id origin = work.nodes[access].origin();
    const auto known = std::ranges::find_if(buffers, [&](const buffer_parameter& next) {
        return next.access == origin && next.renamed == renamed;
    });
    if (known != buffers.end()) return static_cast<std::size_t>(known - buffers.begin());
    const node array = work.nodes[work.array_of(access)];
    buffers.push_back(
        {.array = array.origin(), .access = origin, .type = array.type, .renamed = renamed});
    return buffers.size() - 1;
}

std::size_t signature::read(const program& work, node_id access) {
    const std::size_t buffer = buffer_for(work, access, false);
    buffers[buffer].reads = true;
    return buffer;
}

std::size_t signature::write(const program& work, const output& written) {
    const std::size_t buffer = buffer_for(work, written.access, written.renamed);
    buffers[buffer].writes = true;
    buffers[buffer].overwrites = work.overwrites(written);
    buffers[buffer].is_reduced = work.is_whole_reduction(written);
    buffers[buffer].is_scattered = written.mode != store_mode::assign;
    return buffer;
}

std::string signature::buffer_name(std::size_t buffer) const { return fmt::format("a{}", buffer); }

std::pair<std::string, std::string> signature::close() {
    // Widest first, so that the host and the device agree on a layout with no gaps.
    std::ranges::stable_sort(fields, std::greater{},
                             [](const field& next) { return size_of(next.type); });
    std::string structure = "typedef struct {\n";
    for (field& next : fields) {
        next.offset = field_bytes;
        field_bytes += size_of(next.type);
        structure += fmt::format("    {} {};\n", lane_type{next.type}.stored().name(), next.name);
    }
    const std::size_t alignment = size_of(fields.front().type);
    field_bytes = (field_bytes + alignment - 1) / alignment * alignment;

    std::string parameters;
    for (std::size_t k = 0; k != buffers.size(); ++k)
        parameters +=
            fmt::format("\n        global {}{}* restrict {},", buffers[k].writes ? "" : "const ",
                        lane_type{buffers[k].type}.stored().name(), buffer_name(k));
    if (has_checks) parameters += "\n        global int* faults,";
    if (scratch_words != 0)
        parameters += "\n        global ulong* scratch,\n        global ulong* mailbox,";
    return {structure + "} values;\n", parameters + "\n        const values given"};
}

std::string signature::names() const {
    std::string list;
    for (std::size_t k = 0; k != buffers.size(); ++k) list += buffer_name(k) + ", ";
    return list + (has_checks ? "faults, given" : "given");
}

}  // namespace sinter::detail
