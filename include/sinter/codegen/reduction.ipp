#include <sinter/codegen/reduction.hpp>

#include <fmt/format.h>
#include <sinter/base/record.hpp>
#include <sinter/codegen/record_memory.hpp>

namespace sinter::detail {

whole_reductions::whole_reductions(emitter& out, std::size_t lanes) : out_(out) {
    for (const output& written : out.kernel.outputs) {
        if (!out.work.is_whole_reduction(written)) continue;
        if (folds_.empty()) out.body.add("local int is_last_group;");
        folds_.emplace_back(written, accumulator(out, written.value, lanes, true));
        out.arguments.scratch_words += folds_.back().second.total().size();
        out.read_ahead = tuning::cpu_stream_ahead;
    }
}

void whole_reductions::add_element(const std::string& is_whole) {
    for (auto& [written, state] : folds_)
        state.add_element(out_.value(out_.work.nodes[written.value].operands[0]), out_.position,
                          is_whole, out_.live_lanes);
}

void whole_reductions::merge_group() {
    for (auto& [written, state] : folds_) state.merge_team(fmt::to_string(out_.target.group_size));
}

void whole_reductions::write_totals(const std::string& first_word) {
    std::size_t word = 0;
    for (const auto& [written, state] : folds_)
        for (const lane_value& next : state.total())
            out_.body.add(fmt::format("sinter_publish_ulong(scratch + {} + {}, {});", first_word,
                                      word++, to_word(next)));
}

void whole_reductions::fold_totals_in_last_group() {
    const std::string words = fmt::to_string(out_.arguments.scratch_words);
    const std::string base = out_.launch(launch_value::totals_at);
    out_.body.add(
        R"(
        const int totals = {earlier} + get_num_groups(0);
        if (totals > 1) {
            if (get_local_id(0) == 0) {
                const int slot = {base} + ({earlier} + get_group_id(0)) * {words};)",
        {{"earlier", out_.launch(launch_value::earlier_totals)}, {"base", base}, {"words", words}});
    write_totals("slot");
    out_.body.add(R"(
                is_last_group = sinter_ticket_uint((global uint*)scratch) == get_num_groups(0) - 1;
            }
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
            if (!is_last_group) return;)");
    for (auto& [written, state] : folds_) state.reset();
    out_.body.add("for (int slot = get_local_id(0); slot < totals; slot += get_local_size(0)) {");
    std::size_t word = 0;
    for (auto& [written, state] : folds_) {
        lane_values other;
        for (const lane_value& next : state.total())
            other.push_back(out_.declare(
                from_word(fmt::format("sinter_collect_ulong(scratch + {} + slot * {} + {})", base,
                                      words, word++),
                          next.type)));
        state.merge(other);
    }
    out_.body.add("}");
    merge_group();
    out_.body.add("}");
}

void whole_reductions::finish() {
    if (folds_.empty()) return;
    for (auto& [written, state] : folds_) {
        state.close();
        state.merge_lanes();
    }
    merge_group();
    fold_totals_in_last_group();

    // One piece of several hands on its totals, which a last launch folds with the others'.
    const std::string handed_on = out_.launch(launch_value::hand_on_at);
    out_.body.add(R"(
        if (get_local_id(0) == 0) {
            atomic_xchg((global uint*)scratch, 0);
            if ({at} != 0) {)",
                  {{"at", handed_on}});
    write_totals(handed_on);
    out_.body.add("} else {");
    std::size_t posted = 0;
    for (auto& [written, state] : folds_) {
        const std::string array =
            out_.arguments.buffer_name(out_.arguments.write(out_.work, written));
        const lane_value total = state.result();
        const element_type type = total.type.element;
        for (std::size_t k = 0; k != record_of(type).components.size(); ++k) {
            const lane_value& part = is_plain(type) ? total : total.parts[k];
            const lane_value result = convert(part, part.type.stored().element);
            out_.body.add(
                fmt::format("*{} = {};", component_address(array, type, "0", k), result.text));
            // A record keeps its turn in the mailbox, but is too large to go there.
            if (is_plain(type))
                out_.body.add(fmt::format("mailbox[({} + {}) % {}] = {};",
                                          out_.launch(launch_value::mail_at), posted, mailbox_words,
                                          to_word(result)));
        }
        ++posted;
    }
    out_.body.add("}\n}");
}

}  // namespace sinter::detail
