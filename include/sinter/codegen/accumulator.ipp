#include <sinter/codegen/accumulator.hpp>

#include <fmt/format.h>

namespace sinter::detail {

namespace {

lane_value one_lane_of(const lane_value& value, std::size_t lane) {
    lane_value result{value.lane(lane), value.type.scalar()};
    for (const lane_value& part : value.parts) result.parts.push_back(one_lane_of(part, lane));
    return result;
}

}  // namespace

std::string to_word(const lane_value& value) {
    return fill(fill("(ulong)as_{U}({0})", value.type), {{"0", value.text}});
}

lane_value from_word(const std::string& word, lane_type type) {
    return {fill(fill("as_{T}(({U})({0}))", type), {{"0", word}}), type};
}

accumulator::accumulator(emitter& out, node_id fold, std::size_t lanes, bool are_lanes_joined)
    : out_(&out), logic_(&out.work.reducers.at(fold)), lanes_(lanes) {
    // A GPU has no vector unit to fill, and registers are what limits its loads in flight.
    if (are_lanes_joined && out.target.is_gpu()) lanes = 1;
    total_ = variables(start(true), lanes);
    if (!logic_->is_blocked()) return;
    block_ = variables(start(false), lanes);
    steps_ = out.fresh_name();
    out.body.add(fmt::format("int {} = 0;", steps_));
}

lane_values accumulator::call(const fragment& function, lane_values arguments,
                              const lane_values& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
    out_->open_scope();
    for (std::size_t k = 0; k != arguments.size(); ++k)
        out_->bind(function.parameters[k], arguments[k]);
    lane_values results;
    for (const node_id id : function.results) results.push_back(out_->value(id));
    out_->close_scope();
    return results;
}

lane_values accumulator::start(bool as_total) {
    const lane_values block = call({{}, logic_->start}, {});
    return as_total && logic_->is_blocked() ? call(logic_->promote, block) : block;
}

lane_values accumulator::variables(const lane_values& values, std::size_t lanes) {
    lane_values result;
    for (const lane_value& value : values) {
        result.push_back({out_->fresh_name(), {value.type.element, lanes}});
        out_->body.add(fmt::format("{} {} = {};", result.back().type.name(), result.back().text,
                                   value.at(lanes)));
    }
    return result;
}

void accumulator::assign(const lane_values& variables, const lane_values& values) {
    for (std::size_t k = 0; k != variables.size(); ++k)
        out_->body.add(
            fmt::format("{} = {};", variables[k].text, values[k].at(variables[k].type.lanes)));
}

void accumulator::take_in_by_lane(const fragment& function, const lane_values& state,
                                  lane_values inputs, const std::string& is_whole,
                                  const std::string& live) {
    for (lane_value& input : inputs) input = out_->declare(input);
    const auto take = [&](std::size_t lane) {
        lane_values of_lane = inputs;
        for (lane_value& input : of_lane) input = one_lane_of(input, lane);
        assign(state, call(function, state, of_lane));
    };
    out_->body.add(fmt::format("if ({}) {{", is_whole));
    for (std::size_t lane = 0; lane != lanes_; ++lane) take(lane);
    out_->body.add("} else {");
    const lane_value mask = out_->declare({live, {element_type::boolean, lanes_}});
    for (std::size_t lane = 0; lane != lanes_; ++lane) {
        out_->body.add(fmt::format("if ({}{}) {{", mask.text, lane_suffix(lane)));
        take(lane);
        out_->body.add("}");
    }
    out_->body.add("}");
}

void accumulator::take_in(const fragment& function, const lane_values& variables,
                          const lane_values& inputs, const std::string& is_whole,
                          const std::string& live) {
    if (variables.front().type.lanes != lanes_)
        return take_in_by_lane(function, variables, inputs, is_whole, live);
    lane_values values = call(function, variables, inputs);
    if (is_whole == "1") return assign(variables, values);
    out_->body.add(fmt::format("if ({}) {{", is_whole));
    assign(variables, values);
    out_->body.add("} else {");
    for (std::size_t k = 0; k != values.size(); ++k) {
        const lane_type type = variables[k].type;
        values[k] = {
            fill(fill("select({old}, {new}, convert_{M}({live}))", type),
                 {{"old", variables[k].text}, {"new", values[k].at(type.lanes)}, {"live", live}}),
            type};
    }
    assign(variables, values);
    out_->body.add("}");
}

void accumulator::add_element(const lane_value& value, const lane_value& position,
                              const std::string& is_whole, const std::string& live) {
    const lane_values& state = logic_->is_blocked() ? block_ : total_;
    take_in(logic_->accumulate, state, {value, position}, is_whole, live);
    has_elements_ = true;
    if (!logic_->is_blocked()) return;
    out_->body.add(fmt::format("if (++{} == {}) {{", steps_,
                               reducer::block_length * state.front().type.lanes / lanes_));
    flush_block();
    out_->body.add("}");
}

void accumulator::add_total(const lane_values& other, const std::string& is_whole,
                            const std::string& live) {
    take_in(logic_->combine, total_, other, is_whole, live);
}

void accumulator::merge(const lane_values& other) {
    assign(total_, call(logic_->combine, total_, other));
}

void accumulator::flush_block() {
    merge(call(logic_->promote, block_));
    assign(block_, start(false));
    out_->body.add(steps_ + " = 0;");
}

void accumulator::close() {
    if (logic_->is_blocked() && has_elements_) flush_block();
}

void accumulator::reset() { assign(total_, start(true)); }

lane_value accumulator::result() { return call(logic_->finish, total_).front(); }

void accumulator::merge_lanes() {
    const auto half = [&](const char* which) {
        lane_values result;
        for (const lane_value& next : total_)
            result.push_back({next.text + which, {next.type.element, next.type.lanes / 2}});
        return result;
    };
    for (std::size_t lanes = total_.front().type.lanes / 2; lanes != 0; lanes /= 2)
        total_ = variables(call(logic_->combine, half(".lo"), half(".hi")), lanes);
}

void accumulator::declare_team_memory(emitter& out) {
    if (out.target.group_size > 1)
        out.body.add(fmt::format("local ulong team_memory[{}];", out.target.group_size));
}

lane_values accumulator::fetched(std::string_view pattern) {
    lane_values result;
    for (const lane_value& own : total_)
        result.push_back(
            out_->declare({fill(fill(pattern, own.type), {{"own", own.text}}), own.type}));
    return result;
}

void accumulator::butterfly(const std::string& width) {
    out_->body.add(R"(
        #pragma unroll
        for (int distance = 1; distance < 32; distance *= 2) {
            if (distance >= {width}) break;)",
                   {{"width", width}});
    merge(fetched("sinter_partner_{T}({own}, distance)"));
    out_->body.add("}");
}

void accumulator::merge_team(const std::string& team) {
    if (out_->target.group_size == 1) return;
    if (!out_->target.ptx) {
        out_->body.add("for (int distance = 1; distance < " + team + "; distance *= 2) {");
        merge(fetched("sinter_relay_{T}({own}, get_local_id(0) ^ distance, team_memory)"));
        return out_->body.add("}");
    }
    // Within each warp, and then over the warps' totals, of which each work-item takes one.
    butterfly(team);
    out_->body.add(R"(
        if ({team} > 32) {
            const int from = (get_local_id(0) & -{team}) + (get_local_id(0) * 32 & ({team} - 1));)",
                   {{"team", team}});
    assign(total_, fetched("sinter_relay_{T}({own}, from, team_memory)"));
    butterfly(team + " / 32");
    out_->body.add("}");
}

}  // namespace sinter::detail
