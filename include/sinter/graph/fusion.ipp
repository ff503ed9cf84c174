#include <sinter/graph/fusion.hpp>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace sinter::detail {
namespace {

/// Statements joined so far.
class statement_group {
public:
    explicit statement_group(program& work) : work_(&work) {}

    /// Why `next` cannot join, or nothing.
    std::string_view obstacle(const statement& next) const {
        if (space_ == no_node) return {};
        if (next.feeds_skeleton()) return "an algorithm follows";
        if (feeds_skeleton_) return "these are the inputs of an algorithm";
        if (next.space != space_) return "the next statement has another shape";
        const loop_kind team = work_->team_among(work_->nodes_of(next));
        if (team != team_ && team != loop_kind::serial && team_ != loop_kind::serial)
            return "the next statement reduces along other axes";
        for (const node_id access : work_->reads_of(next)) {
            if (reduces_into(access)) return "the next statement needs the result of a reduction";
            if (writes_elsewhere(access))
                return "the next statement reads, at other positions, an array written here";
        }
        for (const output& written : next.outputs) {
            if (writes_elsewhere(written.access))
                return "the next statement writes, at other positions, an array written here";
            // An array that is wholly overwritten can be renamed instead.
            if (!work_->overwrites(written) && reads_elsewhere(written.access))
                return "the next statement writes an array that is read here at other positions";
        }
        return {};
    }

    void join(statement next, const std::vector<std::size_t>& readers) {
        space_ = next.space;
        feeds_skeleton_ = next.feeds_skeleton();
        team_ = std::max(team_, work_->team_among(work_->nodes_of(next)));
        for (const node_id access : work_->reads_of(next)) reads_.insert(access);
        work_->nodes.rewrite(next.roots(), [&](node_id id) { return forwarded(id); });
        for (std::size_t k = 0; k != next.outputs.size(); ++k) {
            std::erase_if(stores_, [&](const pending_store& earlier) {
                return earlier.written.access == next.outputs[k].access;
            });
            stores_.push_back({next.outputs[k], readers[k]});
        }
        checks_.insert(checks_.end(), next.checks.begin(), next.checks.end());
    }

    /// The group as one statement, if it ends with statement `last`.
    statement close(std::size_t last) {
        std::erase_if(stores_,
                      [&](const pending_store& store) { return store.last_reader <= last; });
        statement result{space_, {}, checks_, {}};
        for (const pending_store& store : stores_) result.outputs.push_back(store.written);
        return result;
    }

private:
    struct pending_store {
        output written;
        std::size_t last_reader;
    };

    bool writes_elsewhere(node_id access) const {
        return std::ranges::any_of(stores_, [&](const pending_store& store) {
            return work_->same_array_elsewhere(store.written.access, access);
        });
    }

    bool reduces_into(node_id access) const {
        return std::ranges::any_of(stores_, [&](const pending_store& store) {
            return work_->is_whole_reduction(store.written) &&
                   work_->array_of(store.written.access) == work_->array_of(access);
        });
    }

    bool reads_elsewhere(node_id access) const {
        return std::ranges::any_of(
            reads_, [&](node_id read) { return work_->same_array_elsewhere(read, access); });
    }

    node_id forwarded(node_id id) const {
        const node load = work_->nodes[id];
        if (load.code != op::load) return id;
        for (const pending_store& store : stores_)
            if (store.written.access == load.operands[0]) return store.written.value;
        return id;
    }

    program* work_;
    node_id space_ = no_node;
    bool feeds_skeleton_ = false;
    loop_kind team_ = loop_kind::serial;
    std::vector<pending_store> stores_;
    std::vector<check> checks_;
    std::unordered_set<node_id> reads_;
};

struct group_end {
    statement fused;
    std::size_t next = 0;
};

/// The cut in the later half that leaves the fewest values in memory. In an unrolled loop that is
/// the end of an iteration, so every group of the loop is the same kernel.
group_end cheapest_cut(const std::vector<group_end>& ends) {
    const auto later_half = static_cast<std::ptrdiff_t>(ends.size() / 2);
    return *std::ranges::min_element(ends.rbegin(), ends.rend() - later_half, {},
                                     [](const group_end& end) { return end.fused.outputs.size(); });
}

bool does_nothing(const statement& work) { return work.outputs.empty() && work.checks.empty(); }

group_end longest_group(program& work, const last_readers& readers, const kernel_limits& limits,
                        std::size_t first) {
    statement_group group(work);
    std::vector<group_end> ends;
    const auto ended = [](group_end end, std::string_view reason) {
        end.fused.ended_by = reason;
        return end;
    };
    for (std::size_t s = first; s != work.statements.size(); ++s) {
        const statement& next = work.statements[s];
        if (does_nothing(next)) continue;
        if (const auto reason = group.obstacle(next); !reason.empty())
            return ended(ends.back(), reason);
        group.join(next, readers[s]);
        statement fused = group.close(s);
        const auto taken = kernel_limits::taken_by(work.nodes, work.nodes_of(fused));
        if (!ends.empty() && !limits.admits(taken))
            return ended(cheapest_cut(ends), taken.work > limits.work
                                                 ? "the kernel reached its size limit"
                                                 : "the kernel reached the argument limit");
        ends.push_back({std::move(fused), s + 1});
    }
    return ends.back();
}

}  // namespace

void fuse_statements(program& work, const last_readers& readers, const kernel_limits& limits) {
    std::vector<statement> fused;
    for (std::size_t s = 0; s != work.statements.size();) {
        if (does_nothing(work.statements[s])) {
            ++s;
            continue;
        }
        group_end end = longest_group(work, readers, limits, s);
        s = end.next;
        fused.push_back(std::move(end.fused));
    }
    work.statements = std::move(fused);
}

}  // namespace sinter::detail
