#include <sinter/codegen/call.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <sinter/base/record.hpp>
#include <sinter/codegen/records.hpp>
#include <sinter/codegen/user_source.hpp>

namespace sinter::detail {
namespace {

class call_emitter {
public:
    call_emitter(emitter& out, const node& call) : out_(out), function_(function_of(call)) {
        for (node_id rest = call.operands[0]; rest != no_node;
             rest = out.work.nodes[rest].operands[1]) {
            const node_id argument = out.work.nodes[rest].operands[0];
            arguments_.push_back(out.work.is_table(argument)
                                     ? table(out.work.nodes[argument].operands[0])
                                     : widest(out.value(argument)));
        }
        guard_ = call.operands[1] == no_node ? lane_value{"1", {element_type::boolean}}
                                             : widest(out.value(call.operands[1]));
    }

    lane_value emit() {
        std::string loop = fmt::format("if (!{}) continue;\nint is_bad = 0;\n", of_lane(guard_));
        std::vector<std::string> names;
        for (std::size_t k = 0; k != arguments_.size(); ++k) {
            names.push_back(fmt::format("argument{}", k));
            loop += declaration(function_.parameters[k], names.back(), arguments_[k]);
        }
        loop += fmt::format("const {} result = {}({});\n", value_type_name(function_.result),
                            function_.symbol, fmt::join(names, ", "));
        std::vector<lane_value> parts;
        for (const component& next : record_of(function_.result).components)
            parts.push_back(
                collected(next.type,
                          (next.type == element_type::boolean ? "-(result" + next.path + " != 0)"
                                                              : "result" + next.path),
                          loop));
        parts.push_back(collected(element_type::boolean, "-(is_bad != 0)", loop));
        // Unrolled, the lanes stay in registers, where a CPU's compiler can join them again.
        out_.body.add(fmt::format("{}for (int lane = 0; lane < {}; ++lane) {{\n{}}}",
                                  function_.has_loop ? "" : "#pragma unroll\n", lanes_, loop));
        for (lane_value& next : parts) next = out_.declare(next);
        return {parts.front().text, {function_.result, lanes_}, std::nullopt, parts};
    }

private:
    lane_value widest(lane_value value) {
        lanes_ = std::max(lanes_, value.type.lanes);
        return value;
    }

    lane_value table(node_id access) {
        const std::size_t buffer = out_.arguments.read(out_.work, access);
        const node index = out_.work.nodes[out_.work.nodes[access].operands[1]];
        return {fmt::format("{{(global const uchar*){}, {}, &is_bad}}",
                            out_.arguments.buffer_name(buffer), out_.value(index.operands[0]).text),
                {}};
    }

    /// Puts the lanes in an array, and returns the loop's own.
    std::string of_lane(const lane_value& value) {
        if (value.type.lanes == 1) return value.text;
        const std::string name = out_.fresh_name();
        out_.body.add(
            fill("const {S} " + name + "[] = { {each " + out_.declare(value).text + ".s#} };",
                 value.type));
        return name + "[lane]";
    }

    std::string declaration(const function_parameter& parameter, const std::string& name,
                            const lane_value& given) {
        if (parameter.is_table)
            return fmt::format("const {} {} = {};\n", table_type_name(parameter.type), name,
                               given.text);
        std::string text = fmt::format("{} {};\n", value_type_name(parameter.type), name);
        const std::vector<component>& components = record_of(parameter.type).components;
        for (std::size_t k = 0; k != components.size(); ++k) {
            const lane_value& part = is_plain(parameter.type) ? given : given.parts[k];
            text += fmt::format("{}{} = {};\n", name, components[k].path,
                                of_lane(convert(part, part.type.stored().element)));
        }
        return text;
    }

    /// The lanes of something that the loop works out.
    lane_value collected(element_type element, const std::string& value, std::string& loop) {
        const lane_type type{element, lanes_};
        const std::string name = out_.fresh_name();
        out_.body.add(fmt::format("{} {}[{}] = {{0}};", type.scalar().name(), name, lanes_));
        loop += fmt::format("{}[lane] = {};\n", name, value);
        return {fill("({T})({each " + name + "[0x#]})", type), type};
    }

    emitter& out_;
    const user_function& function_;
    std::vector<lane_value> arguments_;
    lane_value guard_;
    std::size_t lanes_ = 1;
};

}  // namespace

lane_value emit_call(emitter& out, const node& call) { return call_emitter(out, call).emit(); }

bool calls_a_loop(const graph& nodes, std::span<const node_id> ids) {
    return std::ranges::any_of(ids, [&](node_id id) {
        return nodes[id].code == op::call && function_of(nodes[id]).has_loop;
    });
}

std::string user_definitions(const emitter& out, std::vector<element_type> types) {
    std::set<std::string_view> seen;
    std::string functions;
    for (const node_id id : out.ids) {
        if (out.work.nodes[id].code != op::call) continue;
        const user_function& called = function_of(out.work.nodes[id]);
        types.insert(types.end(), called.types.begin(), called.types.end());
        for (const std::string& next : called.definitions)
            if (seen.insert(next).second) functions += next;
    }
    if (functions.empty()) return opencl_definitions(types, struct_names::unique);
    return fmt::format("typedef {} user_index;\n{}{}", lane_type{out.index_type}.name(),
                       opencl_definitions(types, struct_names::unique), functions);
}

}  // namespace sinter::detail
