#include <sinter/codegen/skeleton_inputs.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/erase.hpp>
#include <map>

#include <sinter/base/record.hpp>
#include <sinter/codegen/call.hpp>
#include <sinter/codegen/indexing.hpp>
#include <sinter/codegen/memory.hpp>
#include <sinter/codegen/records.hpp>

namespace sinter::detail {
namespace {

std::string stored_name(element_type type) {
    return is_short_float(type) ? "ushort" : opencl_name(type, struct_names::unique);
}

class input_writer {
public:
    explicit input_writer(emitter& out) : out_(out), index_{out.index_type} {
        out.reads_padding = allows_padding(out.work, out.ids);
        std::size_t widest = 4;
        for (node_id rest = out.kernel.outputs.front().value; rest != no_node;
             rest = out.work.nodes[rest].operands[1]) {
            const node item = out.work.nodes[rest];
            types.push_back(item.type);
            if (item.detail == skeleton_operation) {
                operation_ = item.operands[0];
            } else {
                inputs_[item.detail - first_skeleton_input] = item.operands[0];
                widest = std::max(widest, size_of(item.type));
            }
        }
        const bool selects = out.target.ptx && inputs_.contains(2);
        const std::size_t read_bytes =
            selects ? out.target.select_read_bytes : tuning::gpu_access_bytes;
        if (out.target.is_gpu()) lanes = std::bit_floor(read_bytes / widest | 1U);
        if (out.target.is_gpu() && calls_a_loop(out.work.nodes, out.ids)) lanes = 1;
    }

    std::string declarations() const {
        std::string text = fmt::format(
            "typedef {} index_t;\n#define LANES {}\n#define PTX {:d}\n#define HAS_OPERATION {:d}\n",
            index_.name(), lanes, out_.target.ptx, operation_ != no_node);
        for (std::size_t slot = 0; slot != skeleton_input_count; ++slot) {
            text += fmt::format("#define HAS_IN{} {:d}\n", slot, inputs_.contains(slot));
            if (!inputs_.contains(slot)) text += fmt::format("typedef uchar in{}_t;\n", slot);
        }
        std::string wide;
        std::string single;
        for (const auto& [slot, id] : inputs_) {
            text += fmt::format("typedef {1} in{0}_t;\n", slot, stored_name(type_of(id)));
            wide += fmt::format("in{0}_t in{0}[LANES]; ", slot);
            single += fmt::format("in{0}_t in{0}; ", slot);
        }
        return text +
               fmt::format("typedef struct {{ {}}} lanes_t;\ntypedef struct {{ {}}} element_t;\n",
                           wide, single);
    }

    std::string functions() {
        std::string text = reader("read_lanes(OPERANDS, index_t at, lanes_t* out)", lanes, true);
        text += reader("read_element(OPERANDS, index_t at, element_t* out)", 1, false);
        for (const auto& [slot, id] : inputs_) text += storer(slot, type_of(id));
        return operation_ == no_node ? text : text + operation();
    }

    std::size_t lanes = tuning::cpu_lanes;
    std::vector<element_type> types;

private:
    element_type type_of(node_id id) const { return out_.work.nodes[id].type; }

    std::string close_function(const std::string& heading) {
        out_.close_scope();
        return fmt::format("INLINE {} {{\n{}}}\n", heading, std::exchange(out_.body, {}).text());
    }

    /// Assigns one lane of a value to a variable of its type in memory.
    void write_out(const std::string& variable, const lane_value& value, std::size_t lane) {
        const element_type type = value.type.element;
        const std::vector<component>& components = record_of(type).components;
        for (std::size_t k = 0; k != components.size(); ++k) {
            const lane_value& part = is_plain(type) ? value : value.parts[k];
            const lane_value one{part.lane(lane), part.type.scalar()};
            out_.body.add(fmt::format("{}{} = {};", variable, components[k].path,
                                      convert(one, one.type.stored().element).text));
        }
    }

    void move_to_position(lane_type type) {
        const std::string first = out_.launch(launch_value::first);
        const std::string limit = fmt::format("({} + {})", first, out_.launch(launch_value::count));
        out_.body.add(fmt::format("const index_t i = at, position = {} + at;", first));
        out_.position = run_within(type, "position", first, limit,
                                   fmt::format("(position + {} <= {})", type.lanes, limit));
        if (out_.cover == layout::plain || type.lanes == 1)
            out_.position = {fmt::format("(position + {})", lane_numbers(type)), type,
                             lane_run{"position", "1"}};
        // A GPU issues the loads of several reads together only if no branch lies between them.
        if (out_.target.is_gpu() && out_.cover != layout::plain) out_.position.run.reset();
        out_.live_lanes = lanes_within(type, "position", first, limit);
    }

    std::string reader(const std::string& heading, std::size_t width, bool has_arrays) {
        out_.open_scope();
        out_.lanes = width;
        move_to_position({out_.index_type, width});
        for (const check& tested : out_.kernel.checks) emit_check(out_, tested);
        for (const auto& [slot, id] : inputs_) {
            const lane_value value = out_.declare(out_.value(id));
            for (std::size_t lane = 0; lane != width; ++lane)
                write_out(
                    fmt::format("out->in{}{}", slot, has_arrays ? fmt::format("[{}]", lane) : ""),
                    value, lane);
        }
        return close_function("void " + heading);
    }

    std::string storer(std::size_t slot, element_type type) {
        out_.open_scope();
        const bool is_vector = is_real(type) && lanes != 1;
        if (is_vector) {
            const lane_type wide =
                lane_type{record_of(type).components.front().type, lanes}.stored();
            const bool streams = out_.target.streaming_bytes != 0 && size_of(type) >= 4;
            out_.body.add(fill(streams ? "sinter_stream_{T}(p, vload{W}(0, v), past_cache);"
                                       : "sinter_write_{T}(p, ({T})({each v[0x#]}));",
                               wide));
        } else {
            out_.body.add("for (int k = 0; k < LANES; ++k) p[k] = v[k];");
        }
        return close_function(fmt::format(
            "void store_in{0}(global in{0}_t* p, const in{0}_t* v, int past_cache)", slot));
    }

    static lane_value read_from(const std::string& variable, element_type type) {
        lane_value whole{{}, {type}};
        for (const component& next : record_of(type).components)
            whole.parts.push_back(
                convert({variable + next.path, lane_type{next.type}.stored()}, next.type));
        return is_plain(type) ? whole.parts.front() : whole;
    }

    std::string operation() {
        out_.open_scope();
        for (const node_id id : out_.work.nodes.reachable({&operation_, 1}))
            if (const node next = out_.work.nodes[id]; next.code == op::parameter)
                out_.bind(id, read_from(next.detail == 0 ? "left" : "right", next.type));
        const std::string type = stored_name(type_of(operation_));
        const lane_value value = out_.value(operation_);
        out_.body.add(type + " joined;");
        write_out("joined", value, 0);
        out_.body.add("return joined;");
        return close_function(type + " operation(OPERANDS, in0_t left, in0_t right)");
    }

    emitter& out_;
    lane_type index_;
    std::map<std::size_t, node_id> inputs_;
    node_id operation_ = no_node;
};

}  // namespace

kernel_source generate_skeleton_inputs(const program& work, const statement& inputs,
                                       const policy& target) {
    emitter out(work, inputs, target);
    input_writer writer(out);
    const std::string functions = writer.functions();
    auto [structure, parameters] = out.arguments.close();
    std::erase(parameters, '\n');
    // NVIDIA's read-only cache needs it, but Oclgrind cannot run an inlined function that has it.
    if (!target.ptx) boost::algorithm::erase_all(parameters, " restrict");

    kernel_source result;
    result.text = with_definitions(
        fmt::format("{}#define INLINE static inline __attribute__((always_inline))\n#define "
                    "OPERANDS {}\n#define operands {}\n{}{}",
                    structure, parameters, out.arguments.names(), writer.declarations(), functions),
        out, writer.types);
    result.lanes = static_cast<std::int64_t>(writer.lanes);
    result.arguments = std::move(out.arguments);
    return result;
}

}  // namespace sinter::detail
