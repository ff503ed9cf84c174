#include <sinter/graph/splitting.hpp>

#include <algorithm>
#include <sinter/graph/user_function.hpp>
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

    bool is_argument(const node& list) const {
        return list.detail == argument_list && !work_.is_table(list.operands[0]);
    }

    /// Its children fit. Spills them, largest first, until the node does.
    node_id shrink(node_id id) {
        node parent = work_.nodes[id];
        // Of a list, only the head is a value.
        const bool is_list =
            parent.code == op::bundle || (parent.code == op::tuple && is_argument(parent));
        if (parent.code > op::narrow && !is_list) return id;
        const auto children =
            std::span(parent.operands)
                .first(is_list
                           ? 1
                           : static_cast<std::size_t>(std::ranges::find(parent.operands, no_node) -
                                                      parent.operands.begin()));
        for (std::size_t round = 0; round != children.size() && !fits(id); ++round) {
            node_id& largest = *std::ranges::max_element(
                children, {}, [&](node_id child) { return taken_by(child).work; });
            largest = spill(largest);
            id = work_.nodes.add(parent);
        }
        return id;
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
