#include "support/tape.hpp"

#include <algorithm>

namespace sinter_test {

node_id tape::add(op code, element_type type, node_id a, node_id b, node_id c) {
    nodes_.push_back({code, type, 0, {a, b, c}});
    return next() - 1;
}

node_id tape::space(std::size_t size) {
    values[next()] = {number::of(size)};
    return add(op::space, element_type::int32, no_node, no_node, next());
}

node_id tape::array(element_type type, std::uint16_t flags) {
    const node_id id = add(op::array, type, no_node, no_node, next());
    nodes_.back().detail = flags;
    values[id] = numbers(size_, number{type, 0});
    add(op::dense_access, type, id, no_node, next());
    return id;
}

node_id tape::argument(number value) {
    values[next()] = {value};
    return add(op::argument, value.type, no_node, no_node, next());
}

node_id tape::position() { return add(op::position, type_of(space_)); }

node_id tape::load(node_id array) { return add(op::load, type_of(array), array + 1); }

node_id tape::reversed_access(node_id array) {
    if (!reversed_accesses_.contains(array)) {
        const node_id index = apply(op::negate, {position()});
        values[next()] = {number::of(size_ - 1)};
        reversed_accesses_[array] = add(op::access, type_of(array), array, index, next());
    }
    return reversed_accesses_[array];
}

node_id tape::load_reversed(node_id array) {
    return add(op::load, type_of(array), reversed_access(array));
}

node_id tape::cast(node_id value, element_type type) {
    return type_of(value) == type ? value : add(op::cast, type, value);
}

node_id tape::apply(op code, std::vector<node_id> operands) {
    detail::operand_types given;
    for (std::size_t k = 0; k != given.size(); ++k)
        given[k] = type_of(operands[k < operands.size() ? k : 0]);
    const detail::operation_types rule = types_of(code, given);
    for (std::size_t k = 0; k != operands.size(); ++k)
        operands[k] = cast(operands[k], rule.operands[k]);
    operands.resize(3, no_node);
    return cast(add(code, rule.computed, operands[0], operands[1], operands[2]), rule.result);
}

void tape::assign(const std::vector<assignment>& outputs, node_id space) {
    for (const auto [array, value] : outputs)
        add(op::store, type_of(array), array + 1, cast(value, type_of(array)));
    add(op::statement, {}, space == no_node ? space_ : space);
}

void tape::assign_reversed(node_id array, node_id value) {
    const node_id access = reversed_access(array);
    add(op::store, type_of(array), access, cast(value, type_of(array)));
    add(op::statement, {}, space_);
}

testing::AssertionResult fits(const detail::program& work, detail::kernel_limits limits) {
    limits.work += 4;
    for (const detail::statement& kernel : work.statements) {
        const auto taken = detail::kernel_limits::taken_by(work.nodes, work.nodes_of(kernel));
        if (!limits.admits(taken))
            return testing::AssertionFailure() << "a kernel takes " << taken.argument_bytes
                                               << " bytes and " << taken.work << " nodes";
    }
    return testing::AssertionSuccess();
}

std::size_t count_of(op code, const detail::program& work, const detail::statement& kernel) {
    return static_cast<std::size_t>(std::ranges::count(
        work.nodes_of(kernel), code, [&](node_id id) { return work.nodes[id].code; }));
}

std::vector<node_id> arrays_written(const detail::program& work, const detail::statement& kernel) {
    std::vector<node_id> origins;
    origins.reserve(kernel.outputs.size());
    for (const detail::output& written : kernel.outputs)
        origins.push_back(work.nodes[work.array_of(written.access)].origin());
    return origins;
}

}  // namespace sinter_test
