#include <sinter/codegen/accumulator.hpp>

#include <fmt/format.h>

namespace sinter::detail {

std::string to_word(const lane_value& value) {
    return fill(fill("(ulong)as_{U}({0})", value.type), {{"0", value.text}});
}

lane_value from_word(const std::string& word, lane_type type) {
    return {fill(fill("as_{T}(({U})({0}))", type), {{"0", word}}), type};
}

accumulator::accumulator(emitter& out, node_id fold, std::size_t lanes)
    : out_(&out), logic_(&out.work.reducers.at(fold)) {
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

void accumulator::assign_live(const lane_values& variables, lane_values values,
                              const std::string& is_whole, const std::string& live) {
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
    assign_live(state, call(logic_->accumulate, state, {value, position}), is_whole, live);
    has_elements_ = true;
    if (!logic_->is_blocked()) return;
    out_->body.add(fmt::format("if (++{} == {}) {{", steps_, reducer::block_length));
    flush_block();
    out_->body.add("}");
}

void accumulator::add_total(const lane_values& other, const std::string& is_whole,
                            const std::string& live) {
    assign_live(total_, call(logic_->combine, total_, other), is_whole, live);
}

void accumulator::flush_block() {
    add_total(call(logic_->promote, block_));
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

void accumulator::merge_team(const std::string& team) {
    if (out_->target.group_size == 1) return;
    // A butterfly. Both partners combine in the same order, so all end with the same bits.
    out_->body.add(R"(
        #pragma unroll 1
        for (int distance = 1; distance < {team}; distance *= 2) {
            const int is_upper = get_local_id(0) & distance;)",
                   {{"team", team}});
    lane_values lower;
    lane_values upper;
    for (const lane_value& own : total_) {
        const lane_value other = out_->declare(
            {fmt::format("sinter_partner_{}({}, distance, team_memory)", own.type.name(), own.text),
             own.type});
        lower.push_back(out_->declare({"is_upper ? " + other.text + " : " + own.text, own.type}));
        upper.push_back(out_->declare({"is_upper ? " + own.text + " : " + other.text, own.type}));
    }
    assign(total_, call(logic_->combine, lower, upper));
    out_->body.add("}");
}

}  // namespace sinter::detail
