#include <sinter/graph/splitting.hpp>

#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>

namespace sinter::detail {
namespace {

class statement_splitter {
public:
    statement_splitter(program& work, const kernel_limits& limits, std::vector<statement>& done)
        : work_(work), limits_(limits), done_(done) {}

    void split(statement whole) {
        space_ = whole.space;
        work_.nodes.rewrite(whole.roots(), [&](node_id id) { return shrink(id); });
        if (limits_.admits(kernel_limits::taken_by(work_.nodes, work_.nodes_of(whole)))) {
            done_.push_back(whole);
            return;
        }
        // Each root fits alone. Every value is computed before the first output is written.
        for (const check& tested : whole.checks) done_.push_back({space_, {}, {tested}, {}});
        if (whole.outputs.size() > 1)
            for (output& written : whole.outputs) written.value = spill(written.value);
        for (const output& written : whole.outputs) done_.push_back({space_, {written}, {}, {}});
    }

private:
    kernel_limits taken_by(node_id id) const {
        return kernel_limits::taken_by(work_.nodes, work_.nodes.reachable({&id, 1}));
    }

    /// Leaves room for the output that will take the value.
    bool fits(node_id id) const {
        kernel_limits taken = taken_by(id);
        taken.argument_bytes += limits_.argument_bytes / 8;
        return limits_.admits(taken);
    }

    /// A value that belongs to one step of a loop, or to a reduction's operator, has no array.
    bool can_spill(node_id value) const {
        std::ptrdiff_t open_loops = 0;
        std::set<node_id> closed_loops;
        bool has_parameters = false;
        bool has_reducer = false;
        for (const node_id id : work_.nodes.reachable({&value, 1})) {
            const node next = work_.nodes[id];
            if (next.code == op::loop) ++open_loops;
            if (next.code == op::fold && next.operands[2] != no_node)
                closed_loops.insert(next.operands[2]);
            has_parameters = has_parameters || next.code == op::parameter;
            has_reducer = has_reducer || next.code == op::reducer;
        }
        return open_loops == std::ssize(closed_loops) && (has_reducer || !has_parameters) &&
               !work_.is_table(value);
    }

    /// Spills the values, largest first, until the node that `rebuilt` makes of them fits.
    template <class Rebuild>
    node_id shrink_among(node_id id, std::vector<node_id*> values, const Rebuild& rebuilt) {
        if (fits(id)) return id;
        std::erase_if(values,
                      [&](const node_id* next) { return *next == no_node || !can_spill(*next); });
        std::ranges::stable_sort(values, std::greater{},
                                 [&](const node_id* next) { return taken_by(*next).work; });
        for (node_id* largest : values) {
            *largest = spill(*largest);
            id = rebuilt();
            if (fits(id)) break;
        }
        return id;
    }

    node_id shrink_call(node_id id) {
        node call = work_.nodes[id];
        std::vector<node> list;
        for (node_id rest = call.operands[0]; rest != no_node; rest = list.back().operands[1])
            list.push_back(work_.nodes[rest]);
        std::vector<node_id*> values{&call.operands[1]};
        for (node& item : list) values.push_back(item.operands.data());
        return shrink_among(id, values, [&] {
            call.operands[0] = no_node;
            for (std::size_t k = list.size(); k-- != 0;) {
                list[k].operands[1] = call.operands[0];
                call.operands[0] = work_.nodes.add(list[k]);
            }
            return work_.nodes.add(call);
        });
    }

    /// Its children fit.
    node_id shrink(node_id id) {
        node parent = work_.nodes[id];
        if (parent.code == op::call) return shrink_call(id);
        const bool is_list = parent.code == op::bundle ||
                             (parent.code == op::tuple && parent.detail >= first_skeleton_input);
        if (parent.code > op::narrow && !is_list) return id;
        std::vector<node_id*> values;
        // Of a list, only the head is a value.
        for (node_id& child : std::span(parent.operands).first(is_list ? 1 : 3))
            values.push_back(&child);
        return shrink_among(id, values, [&] { return work_.nodes.add(parent); });
    }

    node_id spill(node_id value) {
        const auto [entry, is_new] = spilled_.try_emplace(value);
        if (is_new) {
            const node_id access = work_.add_temporary(work_.nodes[value].type, space_);
            done_.push_back({space_, {{access, value}}, {}, {}});
            entry->second = work_.load(access);
        }
        return entry->second;
    }

    program& work_;
    const kernel_limits& limits_;
    std::vector<statement>& done_;
    node_id space_ = no_node;
    std::unordered_map<node_id, node_id> spilled_;
};

}  // namespace

void split_at_limits(program& work, const kernel_limits& limits) {
    std::vector<statement> done;
    for (const statement& next : work.statements) {
        if (limits.admits(kernel_limits::taken_by(work.nodes, work.nodes_of(next))))
            done.push_back(next);
        else
            statement_splitter(work, limits, done).split(next);
    }
    work.statements = std::move(done);
}

}  // namespace sinter::detail
