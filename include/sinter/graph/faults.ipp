#include <sinter/graph/faults.hpp>

#include <algorithm>
#include <sinter/graph/reduction_kind.hpp>
#include <sinter/graph/user_function.hpp>

namespace sinter::detail {
namespace {

bool is_nonzero_constant(const node& value) {
    return value.code == op::constant && constant_value(value).bits != 0;
}

/// Predicates of one kind of fault. `no_node` stands for "never".
class fault_predicates {
public:
    fault_predicates(graph& nodes, fault_kind kind) : nodes_(nodes), kind_(kind) {
        const std::size_t count = nodes.size();
        for (node_id id = 0; id != count; ++id) predicates_.push_back(derive(nodes[id]));
    }

    node_id of(node_id id) const { return predicates_[id]; }

    node_id either(node_id a, node_id b) {
        if (a == no_node || a == b) return b;
        return b == no_node ? a : nodes_.apply(op::logical_or, a, b);
    }

private:
    node_id derive(const node& next) {
        const auto [a, b, c] = next.operands;
        switch (next.code) {
            case op::where: return either(of(a), either(when(a, of(b)), unless(a, of(c))));
            case op::logical_and: return either(of(a), when(a, of(b)));
            case op::logical_or: return either(of(a), unless(a, of(b)));
            case op::reducer: return b == no_node ? no_node : of(b);
            case op::visit: return c == no_node ? of(a) : when(c, of(a));
            case op::fold: return either(c == no_node ? of(a) : in_any_step(next), of(b));
            case op::store:
            case op::statement: return no_node;
            default: break;
        }
        node_id result = own_fault(next);
        for_each_child(next, [&](node_id child) { result = either(result, of(child)); });
        return result;
    }

    /// A fold's faults are found by a second fold, over the same loop.
    node_id in_any_step(const node& fold) {
        constexpr element_type boolean = element_type::boolean;
        const node_id fault = of(fold.operands[0]);
        if (fault == no_node) return no_node;
        const node_id visit = nodes_.add({op::visit, boolean, 0, {fault, no_node, no_node}});
        const node_id any =
            nodes_.add({op::reducer, boolean, static_cast<std::uint16_t>(reduction_kind::max)});
        return nodes_.add({op::fold, boolean, 0, {visit, any, fold.operands[2]}});
    }

    node_id own_fault(const node& next) {
        const bool divides = next.code == op::divide || next.code == op::modulo;
        if (kind_ == fault_kind::division_by_zero && divides && !is_floating(next.type) &&
            !is_nonzero_constant(nodes_[next.operands[1]]))
            return nodes_.apply(op::logical_not, next.operands[1]);
        if (kind_ == fault_kind::bad_index && next.code == op::checked)
            return nodes_.apply(op::greater_equal, next.operands[0], next.operands[1]);
        if (kind_ == fault_kind::bad_index && next.code == op::call &&
            function_of(next).has_tables())
            return nodes_.add(
                {op::call_fault, element_type::boolean, 0, {nodes_.add(next), no_node, no_node}});
        return no_node;
    }

    node_id when(node_id guard, node_id fault) {
        return fault == no_node ? no_node : nodes_.apply(op::logical_and, guard, fault);
    }

    node_id unless(node_id guard, node_id fault) {
        return fault == no_node ? no_node : when(nodes_.apply(op::logical_not, guard), fault);
    }

    graph& nodes_;
    fault_kind kind_;
    std::vector<node_id> predicates_;
};

fault_flow flow_into(const program& work, const output& written) {
    const auto origin = [&](node_id access) { return work.nodes[work.array_of(access)].origin(); };
    fault_flow flow{origin(written.access), {}, {}};
    for (const node_id access : work.reads_of({no_node, {written}, {}, {}}))
        flow.sources.push_back(origin(access));
    if (!work.overwrites(written)) flow.sources.push_back(flow.target);
    return flow;
}

}  // namespace

fault_plan add_fault_checks(program& work) {
    fault_plan plan;
    for (const statement& next : work.statements) {
        auto& flows = plan.statements.emplace_back();
        for (const output& written : next.outputs) flows.push_back(flow_into(work, written));
    }
    for (const fault_kind kind : {fault_kind::division_by_zero, fault_kind::bad_index}) {
        fault_predicates predicates(work.nodes, kind);
        for (std::size_t s = 0; s != work.statements.size(); ++s) {
            statement& next = work.statements[s];
            for (std::size_t k = 0; k != next.outputs.size(); ++k) {
                const output& written = next.outputs[k];
                const node_id predicate =
                    predicates.either(predicates.of(written.access), predicates.of(written.value));
                if (predicate == no_node) continue;
                std::optional<std::size_t>& word = plan.statements[s][k].word;
                if (!word) {
                    plan.words = std::min(plan.words + 1, fault_words_per_tape);
                    word = plan.words - 1;
                }
                next.checks.push_back({predicate, kind, *word});
            }
        }
    }
    return plan;
}

}  // namespace sinter::detail
