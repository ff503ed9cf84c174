#include <sinter/graph/program.hpp>

#include <algorithm>
#include <sinter/graph/records.hpp>
#include <utility>

namespace sinter::detail {

namespace {

/// In `where(f(x) > 0, f(x), 0)` the guard has made the call already.
node_id add_call(graph& nodes, const node& call) {
    node unguarded = call;
    const node_id guard = std::exchange(unguarded.operands[1], no_node);
    for (const node_id id : nodes.reachable({&guard, 1}))
        if (nodes[id] == unguarded) return id;
    return nodes.add(call);
}

}  // namespace

std::vector<node_id*> statement::roots() {
    std::vector<node_id*> result;
    for (output& written : outputs)
        result.insert(result.end(), {&written.access, &written.value, &written.guard});
    for (check& tested : checks) result.push_back(&tested.predicate);
    return result;
}

std::size_t statement::first_fault_word() const {
    return checks.empty() ? 0 : std::ranges::min(checks, {}, &check::word).word;
}

program program::parse(std::span<const node> tape) {
    program result;
    result.tape_size = tape.size();
    std::vector<node_id> merged;
    statement open;
    for (node next : tape) {
        for (node_id& child : std::span(next.operands).first(child_count(next.code)))
            if (child != no_node) child = merged[child];
        if (next.code == op::store) {
            // Of two outputs to one place, the later wins.
            std::erase_if(open.outputs, [&](const output& earlier) {
                return earlier.access == next.operands[0];
            });
            open.outputs.push_back({next.operands[0], next.operands[1], false, next.operands[2],
                                    static_cast<store_mode>(next.detail)});
        } else if (next.code == op::statement) {
            open.space = next.operands[0];
            result.statements.push_back(std::exchange(open, {}));
        }
        merged.push_back(next.code == op::call ? add_call(result.nodes, next)
                                               : add_in_components(result.nodes, next));
    }
    return result;
}

node_id program::add_temporary(element_type type, node_id space) {
    const auto origin = static_cast<node_id>(tape_size + 2 * temporaries.size());
    temporaries.push_back({type, nodes[space].origin()});
    const node_id array =
        nodes.add({op::array, type, array_unobserved, {no_node, no_node, origin}});
    return nodes.add({op::dense_access, type, 0, {array, no_node, origin + 1}});
}

node_id program::load(node_id access) {
    return nodes.add({op::load, nodes[access].type, 0, {access, no_node, no_node}});
}

bool program::is_table(node_id id) const {
    if (nodes[id].code != op::load) return false;
    const node_id index = nodes[nodes[id].operands[0]].operands[1];
    return index != no_node && nodes[index].code == op::table;
}

loop_kind program::team_of(node_id id) const {
    const node fold = nodes[id];
    if (fold.code != op::fold || fold.operands[2] == no_node) return loop_kind::serial;
    return static_cast<loop_kind>(nodes[fold.operands[2]].detail);
}

loop_kind program::team_among(std::span<const node_id> ids) const {
    for (const node_id id : ids)
        if (team_of(id) != loop_kind::serial) return team_of(id);
    return loop_kind::serial;
}

bool program::is_whole_reduction(const output& written) const {
    const node value = nodes[written.value];
    return value.code == op::fold && value.operands[2] == no_node;
}

bool program::overwrites(const output& written) const {
    return nodes[written.access].code == op::dense_access || is_whole_reduction(written);
}

std::vector<node_id> program::nodes_of(const statement& work) const {
    statement copy = work;
    std::vector<node_id> roots;
    for (const node_id* root : copy.roots()) roots.push_back(*root);
    return nodes.reachable(roots);
}

std::vector<node_id> program::reads_among(std::span<const node_id> ids) const {
    std::vector<node_id> accesses;
    for (const node_id id : ids)
        if (nodes[id].code == op::load) accesses.push_back(nodes[id].operands[0]);
    return accesses;
}

std::vector<node_id> program::reads_of(const statement& work) const {
    return reads_among(nodes_of(work));
}

kernel_limits kernel_limits::taken_by(const graph& nodes, std::span<const node_id> ids) {
    constexpr std::size_t pointer_bytes = 8;
    constexpr std::size_t library_call_work = 16;
    constexpr std::size_t skeleton_work = 96;
    kernel_limits taken;
    std::size_t accesses = 0;
    bool needs_offsets = false;
    for (const node_id id : ids) {
        const node next = nodes[id];
        if (next.code == op::argument) taken.argument_bytes += size_of(next.type);
        if (is_access(next)) ++accesses;
        if (next.code == op::access || next.code == op::row || next.code == op::column ||
            next.code == op::loop || next.code == op::call ||
            (next.code == op::array && (next.detail & array_unpadded) != 0))
            needs_offsets = true;
        const bool is_call =
            next.code == op::access ||
            (is_elementwise(next.code) && info_of(next.code).rule == type_rule::floating);
        taken.work += is_call ? library_call_work : 1;
        if (next.code == op::fold || next.code == op::random || next.code == op::call)
            taken.work += skeleton_work;
    }
    taken.argument_bytes += accesses * pointer_bytes * (needs_offsets ? 2 : 1);
    return taken;
}

}  // namespace sinter::detail
