#include <sinter/codegen/fold.hpp>

#include <fmt/format.h>
#include <utility>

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

/// What one step of the loop takes in.
struct visited {
    lane_values values;
    bool is_total = false;
    std::string is_whole;
    std::string live;
};

visited emit_visit(emitter& out, const node& fold, const lane_value& step, std::size_t lanes,
                   visited result) {
    const auto [input, position, guard] = out.work.nodes[fold.operands[0]].operands;
    out.open_scope();
    out.bind(fold.operands[2], step);
    if (guard != no_node) {
        const lane_value holds = out.value(guard);
        result.live = holds.at(lanes) + (result.live.empty() ? "" : " & " + result.live);
        // On a CPU the test would cost more than the masking that it spares.
        result.is_whole =
            out.target.is_gpu() ? fmt::format("{} && all({})", result.is_whole, holds.text) : "0";
    }
    result.is_total = out.work.nodes[input].code == op::tuple;
    if (result.is_total) {
        for (node_id rest = input; rest != no_node; rest = out.work.nodes[rest].operands[1])
            result.values.push_back(out.value(out.work.nodes[rest].operands[0]));
    } else {
        result.values = {out.value(input), position != no_node ? out.value(position)
                                                               : lane_value{"0", {out.index_type}}};
    }
    out.close_scope();
    return result;
}

void take_in(accumulator& state, const visited& step) {
    if (step.is_total)
        state.add_total(step.values, step.is_whole, step.live);
    else
        state.add_element(step.values[0], step.values[1], step.is_whole, step.live);
}

/// A GPU must issue the loads of several steps before it uses the first.
std::size_t steps_at_once(const emitter& out, node_id id) {
    constexpr std::size_t light_work = 128;
    if (!out.target.is_gpu()) return 1;
    const auto [visit, reducer, loop] = out.work.nodes[id].operands;
    if (const node count = out.work.nodes[out.work.nodes[loop].operands[0]];
        count.code == op::constant)
        return constant_value(count).bits;
    const std::vector<node_id> ids = out.work.nodes.reachable({&visit, 1});
    const bool is_light = out.work.nodes.holds(ids, op::slot) ||
                          kernel_limits::taken_by(out.work.nodes, ids).work <= light_work;
    return is_light ? tuning::gpu_steps_at_once : 1;
}

void serial_loop(emitter& out, node_id id, const std::string& count, std::size_t lanes,
                 accumulator& state) {
    const lane_type index{out.index_type};
    const std::string first = out.fresh_name();
    const std::size_t at_once = steps_at_once(out, id);
    out.body.add(fmt::format("#pragma unroll 1\nfor ({0} {1} = 0; {1} < {2}; {1} += {3}) {{",
                             index.name(), first, count, at_once));

    std::vector<visited> steps;
    for (std::size_t k = 0; k != at_once; ++k) {
        const lane_value step{k == 0 ? first : fmt::format("min({} + {}, {} - 1)", first, k, count),
                              index};
        steps.push_back(emit_visit(out, out.work.nodes[id], step, lanes, {{}, false, "1", {}}));
    }

    for (std::size_t k = 0; k != at_once; ++k) {
        if (k != 0) out.body.add(fmt::format("if ({} + {} >= {}) break;", first, k, count));
        take_in(state, steps[k]);
    }
    out.body.add("}");
}

void team_loop(emitter& out, node_id id, const std::string& count, accumulator& state) {
    const lane_type index{out.index_type, out.lanes};
    const std::string first = out.fresh_name();
    out.body.add(fmt::format(
        "#pragma unroll 1\nfor ({0} {1} = member * {3}; {1} < {2}; {1} += team * {3}) {{",
        index.scalar().name(), first, count, out.lanes));
    const std::string is_whole = fmt::format("{} + {} <= {}", first, out.lanes, count);
    take_in(state,
            emit_visit(out, out.work.nodes[id], run_within(index, first, "0", count, is_whole),
                       out.lanes, {{}, false, is_whole, lanes_within(index, first, "0", count)}));
    out.body.add("}");
}

}  // namespace

lane_value emit_fold(emitter& out, node_id id) {
    const node fold = out.work.nodes[id];
    const node loop = out.work.nodes[fold.operands[2]];
    const bool is_serial = static_cast<loop_kind>(loop.detail) == loop_kind::serial;
    const std::size_t lanes = is_serial ? lanes_of_serial(out, id) : out.lanes;
    const std::string count = out.value(loop.operands[0]).text;

    accumulator state(out, id, lanes, !is_serial);
    const std::size_t outer_ahead = std::exchange(
        out.read_ahead, is_serial ? tuning::cpu_rows_ahead : tuning::cpu_stream_ahead);
    if (is_serial)
        serial_loop(out, id, count, lanes, state);
    else
        team_loop(out, id, count, state);
    out.read_ahead = outer_ahead;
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
