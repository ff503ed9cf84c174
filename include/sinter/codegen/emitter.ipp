#include <sinter/codegen/emitter.hpp>

#include <fmt/format.h>
#include <algorithm>
#include <bit>

#include <sinter/base/record.hpp>
#include <sinter/codegen/call.hpp>
#include <sinter/codegen/cpu_math.hpp>
#include <sinter/codegen/fold.hpp>
#include <sinter/codegen/indexing.hpp>
#include <sinter/codegen/memory.hpp>
#include <sinter/codegen/random.hpp>
#include <sinter/codegen/runtime_faults.hpp>

namespace sinter::detail {
namespace {

/// A GPU moves its narrowest array 16 bytes at a time, unless that makes the widest too long.
std::size_t lanes_for(const program& work, std::span<const node_id> ids, const policy& target) {
    if (!target.is_gpu()) return tuning::cpu_lanes;
    // Loops in the lanes of one work-item would run one after another.
    // A sparse row's gathers coalesce only between work-items.
    if (calls_a_loop(work.nodes, ids) || work.nodes.holds(ids, op::slot)) return 1;
    std::size_t narrowest = tuning::gpu_access_bytes;
    std::size_t widest = 0;
    for (const node_id id : ids) {
        const node next = work.nodes[id];
        if (!is_access(next) || (next.code == op::access && next.operands[1] == no_node)) continue;
        narrowest = std::min(narrowest, size_of(next.type));
        widest = std::max(widest, size_of(next.type));
    }
    const std::size_t lanes =
        widest == 0
            ? 4
            : std::bit_floor(tuning::gpu_access_bytes / std::max(narrowest, (widest + 1) / 2) | 1U);
    // A work-item that loops over its elements needs two accesses in flight.
    const bool joins_lanes = std::ranges::any_of(ids, [&](node_id id) {
        return work.is_whole_reduction({.value = id}) || work.team_of(id) != loop_kind::serial;
    });
    return joins_lanes && lanes * widest <= tuning::gpu_access_bytes && lanes < 16 && widest != 0
               ? 2 * lanes
               : lanes;
}

/// The only constant record is all zeros.
lane_value constant_of(const node& constant) {
    if (is_plain(constant.type)) return {literal(constant_value(constant)), {constant.type}};
    lane_value zeros{{}, {constant.type}};
    for (const component& next : record_of(constant.type).components)
        zeros.parts.push_back(constant_of(constant_node({next.type, 0})));
    return zeros;
}

std::string spelling_of(op code, lane_type type, const policy& target) {
    const operation_info& info = info_of(code);
    const std::string_view given =
        is_floating(type.element) ? info.floating_spelling : info.integer_spelling;
    if (!given.empty()) return std::string(given);
    const std::string_view operands = "{0}, {1}, {2}";
    std::string name(info.name);
    if (has_cpu_math(name, type.element, target) || has_workaround(name, type, target))
        name = "sinter_" + name + "_{T}";
    return fmt::format("{}({})", name, operands.substr(0, 5 * info.arity - 2));
}

}  // namespace

std::string lane_value::at(std::size_t lanes) const {
    if (type.lanes == lanes) return text;
    return fmt::format("({})({})", lane_type{type.element, lanes}.name(), text);
}

lane_value convert(const lane_value& value, element_type type) {
    const lane_type result = value.type.with(type);
    if (type == value.type.element) return value;
    const auto spelt = [&](std::string_view pattern) {
        return lane_value{
            fill(pattern, {{"T", result.name()}, {"F", value.type.name()}, {"0", value.text}}),
            result};
    };
    if (type == element_type::boolean)
        return spelt(result.lanes == 1 ? "(-({0} != 0))" : "convert_{T}({0} != ({F})(0))");
    if (value.type.element == element_type::boolean) return spelt("convert_{T}(-{0})");
    // NaN to 0 is in the specification, but not in every runtime.
    if (is_floating(value.type.element) && !is_floating(type))
        return spelt("convert_{T}_sat({0} == {0} ? {0} : ({F})(0))");
    return spelt("convert_{T}({0})");
}

emitter::emitter(const program& whole, const statement& one, const policy& device)
    : work(whole),
      kernel(one),
      target(device),
      ids(whole.nodes_of(one)),
      index_type(whole.nodes[one.space].type),
      cover(layout_of(whole, one, ids)),
      lanes(lanes_for(whole, ids, device)),
      reads_padding(cover == layout::plain) {
    for (const node_id id : ids)
        for_each_child(work.nodes[id], [&](node_id child) { users_[child].push_back(id); });
    for (const output& written : kernel.outputs) users_[written.value].push_back(written.access);
}

lane_value emitter::value(node_id id) {
    if (!values_.contains(id)) bind(id, emit(id));
    return values_.at(id);
}

void emitter::bind(node_id id, const lane_value& bound) {
    values_.insert_or_assign(id, bound);
    scopes_.back().push_back(id);
}

void emitter::open_scope() { scopes_.emplace_back(); }

void emitter::close_scope() {
    for (const node_id id : scopes_.back()) values_.erase(id);
    scopes_.pop_back();
}

std::string emitter::fresh_name() { return fmt::format("v{}", names_++); }

lane_value emitter::declare(const lane_value& value) {
    if (!is_plain(value.type.element)) return value;  // Its parts have been declared.
    const std::string name = fresh_name();
    body.add(fmt::format("const {} {} = {};", value.type.name(), name, value.text));
    return {name, value.type, value.run};
}

lane_value emitter::emit(node_id id) {
    const node next = work.nodes[id];
    switch (next.code) {
        case op::constant: return constant_of(next);
        case op::argument:
            return convert({arguments.tape_value(next), lane_type{next.type}.stored()}, next.type);
        case op::position: return position;
        case op::random: return emit_random_bits(*this, next);
        case op::cast: return declare(convert(value(next.operands[0]), next.type));
        case op::bit_cast:
        case op::widen:
        case op::narrow: return declare(reinterpreted(next));
        case op::bundle: return bundle(id);
        case op::member: {
            const lane_value whole = value(next.operands[0]);
            return whole.parts.at(record_of(whole.type.element).index_at(next.detail));
        }
        case op::call: return emit_call(*this, next);
        case op::call_fault: return value(next.operands[0]).parts.back();
        case op::after: return value(next.operands[0]);
        case op::load: return emit_load(*this, next.operands[0]);
        case op::fold: return emit_fold(*this, id);
        case op::total: value(next.operands[0]); return values_.at(id);
        default: return is_elementwise(next.code) ? elementwise(id) : emit_index(*this, next);
    }
}

lane_value emitter::reinterpreted(const node& next) {
    const lane_value given = value(next.operands[0]);
    const lane_type type = given.type.with(next.type);
    const std::string_view function = next.code == op::widen    ? "sinter_widen"
                                      : next.code == op::narrow ? "sinter_narrow"
                                                                : "as";
    return {fmt::format("{}_{}({})", function, type.name(), given.text), type};
}

lane_value emitter::bundle(node_id list) {
    lane_value result{{}, {work.nodes[list].type}};
    for (; list != no_node; list = work.nodes[list].operands[1]) {
        result.parts.push_back(value(work.nodes[list].operands[0]));
        result.type.lanes = std::max(result.type.lanes, result.parts.back().type.lanes);
    }
    return result;
}

/// OpenCL contracts a multiply and an add only within one expression.
bool emitter::is_contracted(node_id id) const {
    const node product = work.nodes[id];
    if (!target.contract || product.code != op::multiply || !is_floating(product.type))
        return false;
    const auto users = users_.find(id);
    if (users == users_.end() || users->second.size() != 1) return false;
    const op user = work.nodes[users->second.front()].code;
    return user == op::add || user == op::subtract;
}

lane_value emitter::elementwise(node_id id) {
    const node next = work.nodes[id];
    const operation_info& info = info_of(next.code);
    std::array<lane_value, 3> operands;
    std::size_t width = 1;
    for (std::size_t k = 0; k != info.arity; ++k) {
        operands.at(k) = value(next.operands.at(k));
        width = std::max(width, operands.at(k).type.lanes);
    }
    const lane_type type{operands.at(info.rule == type_rule::selection ? 1 : 0).type.element,
                         width};
    const bool is_power = next.code == op::pow && operands[1].type.lanes == 1;
    const std::string spelling =
        is_power ? "sinter_power_{T}({0}, {1})" : spelling_of(next.code, type, target);
    lane_value result{fill(fill(spelling, type), {{"0", operands[0].at(width)},
                                                  {"1", operands[1].at(is_power ? 1 : width)},
                                                  {"2", operands[2].at(width)}}),
                      {next.type, width}};
    // A true comparison is 1 for scalars, and -1 in the operands' size for vectors.
    if (info.rule == type_rule::comparison || info.rule == type_rule::classification)
        result.text = width == 1 ? fmt::format("-({})", result.text)
                                 : fmt::format("convert_{}({})", result.type.name(), result.text);
    return is_contracted(id) ? result : declare(result);
}

}  // namespace sinter::detail
