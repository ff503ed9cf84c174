#include <sinter/codegen/fold.hpp>

#include <fmt/format.h>

#include <sinter/codegen/accumulator.hpp>
#include <sinter/codegen/indexing.hpp>

namespace sinter::detail {
namespace {

/// A serial fold is as wide as the widest thing that it reads from outside its loop.
std::size_t lanes_of_serial(const emitter& out, node_id id) {
    for (const node_id next : out.work.nodes.reachable({&id, 1})) {
        const op code = out.work.nodes[next].code;
        const bool is_step = code == op::loop && out.is_bound(next);
        if (is_step && out.bound_value(next).type.lanes != 1) return out.lanes;
        if (code == op::position || code == op::column || code == op::dense_access)
            if (out.position.type.lanes != 1) return out.lanes;
    }
    return 1;
}

void emit_visit(emitter& out, accumulator& state, const node& visit, std::size_t lanes,
                std::string is_whole, std::string live) {
    const auto [input, position, guard] = visit.operands;
    if (guard != no_node) {
        live = out.value(guard).at(lanes) + (live.empty() ? "" : " & " + live);
        is_whole = "0";
    }
    if (out.work.nodes[input].code != op::tuple)
        return state.add_element(
            out.value(input),
            position != no_node ? out.value(position) : lane_value{"0", {out.index_type}}, is_whole,
            live);
    lane_values total;
    for (node_id rest = input; rest != no_node; rest = out.work.nodes[rest].operands[1])
        total.push_back(out.value(out.work.nodes[rest].operands[0]));
    state.add_total(total, is_whole, live);
}

}  // namespace

lane_value emit_fold(emitter& out, node_id id) {
    const node fold = out.work.nodes[id];
    const node loop = out.work.nodes[fold.operands[2]];
    const bool is_serial = static_cast<loop_kind>(loop.detail) == loop_kind::serial;
    const std::size_t lanes = is_serial ? lanes_of_serial(out, id) : out.lanes;
    const std::string count = out.value(loop.operands[0]).text;
    const lane_type index{out.index_type, is_serial ? 1 : lanes};
    const std::string step = out.fresh_name();

    accumulator state(out, id, lanes);
    out.body.add("for ({I} {k} = {start}; {k} < {count}; {k} += {stride}) {",
                 {{"I", index.scalar().name()},
                  {"k", step},
                  {"start", is_serial ? "0" : fmt::format("member * {}", lanes)},
                  {"count", count},
                  {"stride", is_serial ? "1" : fmt::format("team * {}", lanes)}});
    out.open_scope();
    const std::string is_whole = is_serial ? "1" : fmt::format("{} + {} <= {}", step, lanes, count);
    out.bind(fold.operands[2],
             is_serial ? lane_value{step, index} : run_within(index, step, "0", count, is_whole));
    emit_visit(out, state, out.work.nodes[fold.operands[0]], lanes, is_whole,
               is_serial ? "" : lanes_within(index, step, "0", count));
    out.close_scope();
    out.body.add("}");

    state.close();
    if (!is_serial) {
        state.merge_lanes();
        state.merge_team("team");
    }
    for (const node_id user : out.users_of(id))
        if (const node part = out.work.nodes[user]; part.code == op::total)
            out.bind(user, state.total().at(part.detail));
    return state.result();
}

}  // namespace sinter::detail
