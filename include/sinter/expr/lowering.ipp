// Statements, and the element-wise terms.

#include <sinter/expr/lowering.hpp>

#include <algorithm>

#include <sinter/base/error.hpp>
#include <sinter/exec/footprint.hpp>
#include <sinter/expr/scalar_division.hpp>

namespace sinter::detail {
namespace {

bool calls_a_function(const term& next) {
    if (next.kind == term_kind::fold || next.kind == term_kind::product) return false;
    return next.kind == term_kind::call || std::ranges::any_of(next.operands, [](const term* part) {
               return part != nullptr && calls_a_function(*part);
           });
}

}  // namespace

term term_of(const storage_handle& data) {
    return {.kind = term_kind::array,
            .type = data->type,
            .rank = static_cast<std::uint8_t>(data->shape.rank()),
            .payload = &data};
}

statement_writer::statement_writer(const context& devices, tape& statements, const extents& shape,
                                   element_type index_type)
    : owner(devices),
      recorded(statements),
      indices(statements, index_type),
      space(statements.space(shape, index_type)),
      root(indices, shape, space),
      outermost(root.id) {}

statement_writer::statement_writer(const statement_writer& outer, const extents& shape)
    : owner(outer.owner),
      recorded(outer.recorded),
      indices(outer.indices),
      space(recorded.space(shape, indices.type)),
      root(indices, shape, space),
      outermost(outer.outermost) {}

void statement_writer::store(const term& target, const term& value) {
    scatter(target, value, store_mode::assign, nullptr);
}

void statement_writer::store(const storage_handle& target, node_id value) {
    stores_.push_back({{op::store, target->type, 0, {access(target, root), value, no_node}}});
}

void statement_writer::scatter(const term& target, const term& value, store_mode mode,
                               const term* condition) {
    const node_id written = lower(value, root, target.type);
    node_id chosen =
        condition != nullptr ? lower(*condition, root, element_type::boolean) : no_node;
    std::uint16_t offset = 0;
    const node_id place = place_of(target, root, chosen, offset);
    stores_.push_back(
        {{op::store, target.type, static_cast<std::uint16_t>(mode), {place, written, chosen}},
         offset});
}

node_id statement_writer::lower_operator(const term& combine, element_type type) {
    const extents none;
    const std::size_t fault_sources = recorded.fault_sources;
    const node_id result = lower(combine, frame(root, none, {}), type);
    if (recorded.fault_sources != fault_sources)
        throw error(
            "an operator or a comparator may divide integers only by a host scalar, and index no "
            "array");
    return result;
}

node_id statement_writer::reducer_for(const reducer_terms& with, element_type input) {
    node reducer{op::reducer, input, static_cast<std::uint16_t>(with.kind)};
    if (with.kind == reduction_kind::custom) {
        const extents none;
        reducer.operands[0] = lower_operator(*with.combine, input);
        reducer.operands[1] = lower(*with.initial, frame(root, none, {}), input);
    }
    return recorded.add(reducer);
}

void statement_writer::reduce(const storage_handle& result, const term& value,
                              const reducer_terms& with) {
    const node_id input = lower(value, root, value.type);
    store(result, recorded.apply(op::fold, result->type, input, reducer_for(with, value.type)));
}

storage_handle statement_writer::stored(const term& value, const extents& shape) {
    storage_handle result = make_storage(owner, value.type, shape);
    statement_writer earlier(*this, shape);
    earlier.store(term_of(result), value);
    earlier.end();
    return result;
}

node_id statement_writer::load_stored(const term& view, const frame& at) {
    const auto& change = view.get<shape_change>();
    const node_id array =
        recorded.once({change.capture, aspect_of(memory_of::stored_fold, outermost)},
                      [&] { return recorded.array(stored(view, change.to)); });
    return load(storage_handle(recorded.handle_at(array)), at);
}

node_id statement_writer::listed(std::size_t slot, node_id value, node_id rest) {
    return recorded.add({op::tuple,
                         recorded[value].type,
                         static_cast<std::uint16_t>(slot),
                         {value, rest, no_node}});
}

void statement_writer::feed_skeleton(const storage_handle& output, node_id list,
                                     skeleton_feed feed) {
    const node_id array = recorded.array(output);
    recorded.set_feed(array, std::move(feed));
    stores_.push_back({{op::store,
                        output->type,
                        static_cast<std::uint16_t>(store_mode::skeleton),
                        {tape::dense_access(array), list, no_node}}});
    close();
}

/// An array that is wholly overwritten is renamed instead, by a pass.
bool statement_writer::needs_temporaries() const {
    const auto collides = [&](node_id a, node_id b) {
        return a != b && recorded[a].operands[0] == recorded[b].operands[0] &&
               may_overlap(recorded, a, b, root.shape);
    };
    return std::ranges::any_of(stores_, [&](const node& written) {
        const node_id place = written.operands[0];
        if (recorded[place].code == op::dense_access) return false;
        return std::ranges::any_of(reads_, [&](node_id read) { return collides(place, read); }) ||
               std::ranges::any_of(
                   stores_, [&](const node& other) { return collides(place, other.operands[0]); });
    });
}

void statement_writer::close() {
    for (pending_store& written : stores_) {
        if (written.type != recorded[written.operands[0]].type) widen_to_element(written);
        recorded.mark_stored(written.operands[0]);
        recorded.add({op::store, written.type, written.detail, written.operands});
    }
    recorded.apply(op::statement, indices.type, space);
    stores_.clear();
}

void statement_writer::end() {
    if (!needs_temporaries()) return close();
    auto targets = std::exchange(stores_, {});
    for (node& written : targets) {
        const storage_handle temporary = make_storage(owner, written.type, root.shape);
        store(temporary, std::exchange(written.operands[1], load(temporary, root)));
    }
    close();
    for (const pending_store& written : targets) {
        stores_.push_back(written);
        close();
    }
}

node_id statement_writer::access(const storage_handle& data, const frame& at) {
    const node_id array = recorded.array(data);
    if (data->shape != at.shape)
        return indices.access(array, at.broadcast_from(data->shape).position());
    // A reshaped array lies in the statement's parts only if it is cut at the same rows.
    const bool is_dense = at.is_in_order && (at.is_statement() || data->parts.size() == 1 ||
                                             data->shape[0] == root.shape[0]);
    return is_dense ? tape::dense_access(array) : indices.access(array, at.position());
}

node_id statement_writer::load(const storage_handle& data, const frame& at) {
    reads_.push_back(access(data, at));
    return recorded.apply(op::load, data->type, reads_.back());
}

node_id statement_writer::both(node_id a, node_id b) {
    return a == no_node ? b : recorded.apply(op::logical_and, element_type::boolean, a, b);
}

node_id statement_writer::lower(const term& next, const frame& at, element_type type) {
    // Converted here, a `double` literal asks nothing of a device that has no `double`.
    const bool is_host_value = next.kind == term_kind::host_value;
    if (!owner.state().has_double &&
        (needs_double(type) || (needs_double(next.type) && !is_host_value)))
        owner.state().require_double();
    if (next.kind == term_kind::operation) return recorded.cast(lower_operation(next, at), type);
    if (!is_host_value) return recorded.cast(lower(next, at), type);
    const auto& [value, capture, is_constant] = next.get<host_value>();
    if (!is_plain(type)) return lower_host_record(element_value::of(value, type), capture);
    return is_constant ? recorded.constant(convert(value, type))
                       : captured_argument(recorded, capture, convert(value, type));
}

node_id statement_writer::lower(const term& next, const frame& at) {
    switch (next.kind) {
        case term_kind::cast: return lower(*next.operands[0], at, next.type);
        case term_kind::member:
        case term_kind::bit_cast: {
            const term& operand = *next.operands[0];
            return recorded.add({next.kind == term_kind::member ? op::member : op::bit_cast,
                                 next.type,
                                 static_cast<std::uint16_t>(next.detail),
                                 {lower(operand, at, operand.type), no_node, no_node}});
        }
        case term_kind::compose: return lower_parts(next, next.operands[0], 0, at);
        case term_kind::call: return lower_call(next, at);
        case term_kind::table: return lower_table(next);
        case term_kind::host_record:
            return lower_host_record(next.get<host_record>().value,
                                     next.get<host_record>().capture);
        case term_kind::array: {
            // An empty array is met only in a loop of no steps, or where another value is chosen.
            const auto& data = next.get<storage_handle>();
            return data && data->shape.size() != 0 ? load(data, at)
                                                   : recorded.constant({next.type, 0});
        }
        case term_kind::device_value: {
            const auto& value = next.get<scalar_node>();
            if (value.element()->owner == owner) return load(value.element(), at);
            if (!is_plain(next.type)) return lower_host_record(value.record(), value.capture());
            return captured_argument(recorded, value.capture(), value.value());
        }
        case term_kind::zeros: return recorded.constant({next.type, 0});
        case term_kind::position: return recorded.cast(indices.node_of(at.position()), next.type);
        case term_kind::coordinate: {
            const std::size_t axis = checked_axis(next.get<int>(), at.shape, at.shape.rank());
            return recorded.cast(indices.node_of(at.coordinate(axis)), next.type);
        }
        case term_kind::random: {
            const auto& [seed, stream, is_paired, capture] = next.get<random_stream>();
            const node_id position = indices.node_of(at.position());
            const node_id key = captured_argument(recorded, capture, number::of(seed));
            const node_id counter = captured_argument(recorded, capture, number::of(stream), 1);
            return recorded.add({op::random, next.type, is_paired, {position, key, counter}});
        }
        case term_kind::parameter:
            return recorded.add({op::parameter, next.type, next.get<std::uint16_t>()});
        default: break;
    }
    // The lanes of a fold's loop are not those of the conditions round it.
    const guard* const outside = guards_;
    if (next.kind == term_kind::fold) guards_ = nullptr;
    // A view that is met twice in one frame is one node, with one set of arguments, unless the
    // conditions are part of it.
    const node_id view =
        guards_ != nullptr && calls_a_function(next)
            ? lower_view(next, at)
            : recorded.once({next.get<shape_change>().capture, aspect_of(memory_of::view, at.id)},
                            [&] { return lower_view(next, at); });
    guards_ = outside;
    return view;
}

node_id statement_writer::lower_operation(const term& next, const frame& at) {
    const auto type_of = [&](std::size_t k) {
        return next.operands[next.operands[k] != nullptr ? k : 0]->type;
    };
    const element_type type = next.type;
    // The commonest case needs no rule.
    if (next.code >= op::add && next.code <= op::multiply && type_of(0) == type &&
        type_of(1) == type) {
        const node_id left = lower(*next.operands[0], at, type);
        return recorded.apply(next.code, type, left, lower(*next.operands[1], at, type));
    }
    const operation_types types = types_of(next.code, {type_of(0), type_of(1), type_of(2)});
    std::array<node_id, 3> operands{no_node, no_node, no_node};
    operands[0] = lower(*next.operands[0], at, types.operands[0]);

    if ((next.code == op::divide || next.code == op::modulo) &&
        !is_floating(scalar_of(types.computed))) {
        const term& right = *next.operands[1];
        const host_value* const given =
            right.kind == term_kind::host_value ? &right.get<host_value>() : nullptr;
        const number divisor =
            given != nullptr ? convert(given->value, types.operands[1]) : number{};
        if (divisor.bits == 0)
            ++recorded.fault_sources;
        else if (!given->is_constant)
            return divide_lanes(next.code, operands[0], {divisor, given->capture});
    }
    const bool chooses =
        next.code == op::where || next.code == op::logical_and || next.code == op::logical_or;
    for (std::size_t k = 1; k != info_of(next.code).arity; ++k)
        operands[k] = chooses ? lower_guarded(*next.operands[k], at, types.operands[k], operands[0],
                                              k == 1 && next.code != op::logical_or)
                              : lower(*next.operands[k], at, types.operands[k]);
    return recorded.cast(recorded.add({next.code, types.computed, 0, operands}), types.result);
}

}  // namespace sinter::detail
