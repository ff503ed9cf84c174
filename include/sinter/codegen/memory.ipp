#include <sinter/codegen/memory.hpp>

#include <fmt/format.h>

namespace sinter::detail {

void emit_store(emitter& out, const output& written) {
    const std::size_t buffer = out.arguments.write(out.work, written);
    const lane_value value = out.value(written.value);
    const lane_type type = lane_type{value.type.element, out.lanes}.stored();
    // A line that has just been read is in the cache already, so streaming it would only cost.
    const bool streams = out.target.streaming_bytes != 0 && !out.arguments.buffers[buffer].reads;
    out.body.add(streams ? "sinter_stream_{T}({array} + i, {value}, {stream});"
                         : "sinter_write_{T}({array} + i, {value});",
                 {{"T", type.name()},
                  {"array", out.arguments.buffer_name(buffer)},
                  {"value", convert(value, type.element).at(out.lanes)},
                  {"stream", streams ? out.launch(launch_value::stream) : ""}});
}

void emit_check(emitter& out, const check& tested, const std::string& live_lanes) {
    out.body.add("if (any({fault} & {live})) atomic_or({words} + {base} + {word}, {kind});",
                 {{"fault", out.value(tested.predicate).at(out.lanes)},
                  {"live", live_lanes},
                  {"words", out.arguments.fault_words()},
                  {"base", out.launch(launch_value::fault_base)},
                  {"word", fmt::to_string(tested.word)},
                  {"kind", fmt::to_string(static_cast<int>(tested.kind))}});
}

lane_value emit_load(emitter& out, node_id access) {
    const node place = out.work.nodes[access];
    const std::size_t buffer = out.arguments.read(out.work, access);
    const std::string array = out.arguments.buffer_name(buffer);
    const lane_type type = lane_type{place.type, out.lanes}.stored();
    const lane_value loaded =
        place.code == op::dense_access
            ? lane_value{fmt::format("sinter_read_{}({} + i)", type.name(), array), type}
            : lane_value{
                  fmt::format("{}[{}]", array, out.arguments.offset_of(buffer, out.index_type)),
                  type.scalar()};
    return out.declare(convert(loaded, place.type));
}

}  // namespace sinter::detail
