#include <sinter/expr/lowering.hpp>

#include <sinter/expr/scalar_division.hpp>

namespace sinter::detail {

statement_writer::statement_writer(const context_state& state, tape& recorded, const extents& shape,
                                   element_type index_type)
    : state_(state),
      tape_(recorded),
      shape_(shape),
      index_type_(index_type),
      space_(recorded.space(shape, index_type)) {}

void statement_writer::store(const term& target, const term& value) {
    const node_id stored = lower(value, target.type, false);
    write(access(target.get<storage_handle>()), stored);
}

void statement_writer::reduce(const storage_handle& result, const term& value,
                              const reducer_terms& with) {
    const node_id input = lower(value, value.type, false);
    node reducer{op::reducer, value.type, static_cast<std::uint16_t>(with.kind)};
    if (with.kind == reduction_kind::custom)
        reducer.operands = {lower(*with.combine, value.type, true),
                            lower(*with.initial, value.type, true), no_node};
    write(access(result), tape_.apply(op::fold, result->type, input, tape_.add(reducer)));
}

void statement_writer::write(node_id place, node_id value) {
    tape_.entry_at(tape_[place].operands[0]).is_written = true;
    tape_.apply(op::store, tape_[place].type, place, value);
}

node_id statement_writer::position(bool is_broadcast) {
    if (is_broadcast) return tape_.constant({index_type_, 0});
    return tape_.apply(op::position, index_type_, no_node);
}

void statement_writer::end() { tape_.apply(op::statement, index_type_, space_); }

node_id statement_writer::access(const storage_handle& data) {
    const node_id array = tape_.array(data);
    if (data->shape == shape_) return tape::dense_access(array);
    return tape_.once({array, 1U << 31U},
                      [&] { return tape_.add_leaf(op::access, data->type, 0, array); });
}

node_id statement_writer::lower(const term& next, element_type type, bool is_broadcast) {
    if (type == element_type::float64) state_.require_double();
    // Converted here, a `double` literal asks nothing of a device that has no `double`.
    if (next.kind == term_kind::host_value) {
        const auto& [value, capture] = next.get<host_value>();
        return captured_argument(tape_, capture, convert(value, type));
    }
    return tape_.cast(lower(next, is_broadcast), type);
}

node_id statement_writer::lower(const term& next, bool is_broadcast) {
    switch (next.kind) {
        case term_kind::operation: return lower_operation(next, is_broadcast);
        case term_kind::cast: return lower(*next.operands[0], next.type, is_broadcast);
        case term_kind::array:
            return tape_.apply(op::load, next.type, access(next.get<storage_handle>()));
        case term_kind::position: return tape_.cast(position(is_broadcast), next.type);
        case term_kind::random: {
            const auto& [seed, stream, capture] = next.get<random_stream>();
            const node_id at = position(is_broadcast);
            const node_id key = captured_argument(tape_, capture, number::of(seed));
            return tape_.apply(op::random, next.type, at, key,
                               captured_argument(tape_, capture, number::of(stream), 1));
        }
        case term_kind::parameter:
            return tape_.add({op::parameter, next.type, next.get<std::uint16_t>()});
        case term_kind::sized:
            return lower(*next.operands[0], next.type, next.get<extents>() != shape_);
        case term_kind::host_value: break;
    }
    return lower(next, next.type, is_broadcast);
}

node_id statement_writer::lower_operation(const term& next, bool is_broadcast) {
    const auto type_of = [&](std::size_t k) {
        return next.operands[next.operands[k] != nullptr ? k : 0]->type;
    };
    const operation_types types = types_of(next.code, {type_of(0), type_of(1), type_of(2)});
    std::array<node_id, 3> operands{no_node, no_node, no_node};
    operands[0] = lower(*next.operands[0], types.operands[0], is_broadcast);

    const bool divides = next.code == op::divide || next.code == op::modulo;
    if (divides && !is_floating(types.computed) &&
        next.operands[1]->kind == term_kind::host_value) {
        const auto& [value, capture] = next.operands[1]->get<host_value>();
        const host_value divisor{convert(value, types.computed), capture};
        if (divisor.value.bits != 0)
            return divide_by_scalar(tape_, next.code, operands[0], divisor);
    }
    if (divides && !is_floating(types.computed)) ++tape_.fault_sources;
    for (std::size_t k = 1; k != info_of(next.code).arity; ++k)
        operands[k] = lower(*next.operands[k], types.operands[k], is_broadcast);
    return tape_.cast(tape_.add({next.code, types.computed, 0, operands}), types.result);
}

}  // namespace sinter::detail
