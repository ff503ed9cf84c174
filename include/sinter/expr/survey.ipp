#include <sinter/expr/survey.hpp>

#include <fmt/format.h>
#include <algorithm>

#include <sinter/base/error.hpp>
#include <sinter/exec/sparse_storage.hpp>
#include <sinter/expr/index_map.hpp>

namespace sinter::detail {

extents survey::add(const term& expression) {
    extents shape;
    visit(expression, shape);
    add_size(shape.size());
    return shape;
}

void survey::add_context(const context& devices) {
    if (owner_ == nullptr) owner_ = &devices;
    if (*owner_ != devices)
        throw device_error(
            "the arrays of this statement belong to different contexts; bring them "
            "together with copy(context, array)");
}

void survey::add_array(const storage& data) {
    add_context(data.owner);
    add_size(data.shape.size());
}

const context& survey::settle_context() {
    if (owner_ == nullptr)
        owner_ = scalars_.empty() ? &default_.emplace(default_context())
                                  : &scalars_[0]->element()->owner;
    for (const scalar_node* next : scalars_) {
        if (next->element()->owner == *owner_) continue;
        if (is_plain(next->root().type))
            next->value();
        else
            next->record();
    }
    return *owner_;
}

void survey::add_shape(const extents& added, extents& shape) {
    if (added.rank() == 0) return;
    add_size(added.size());
    if (shape.rank() == 0)
        shape = added;
    else if (shape != added)
        shape = broadcast(shape, added);
}

void survey::visit(const term& next, extents& shape) {
    // Most terms are operations, and a test of its own for them is far better predicted.
    if (next.kind <= term_kind::cast) {
        for (const term* operand : next.operands) {
            if (operand == nullptr) return;
            if (operand->kind != term_kind::host_value) visit(*operand, shape);
        }
        return;
    }
    switch (next.kind) {
        case term_kind::array:
            if (const storage_handle& data = next.get<storage_handle>()) {
                add_context(data->owner);
                return add_shape(data->shape, shape);
            }
            return add_shape(empty_extents(next.rank), shape);
        case term_kind::device_value: return scalars_.push_back(&next.get<scalar_node>());
        case term_kind::host_value:
        case term_kind::host_record:
        case term_kind::zeros:
        case term_kind::parameter:
        case term_kind::random:
        case term_kind::coordinate:
        case term_kind::position: return;
        default: break;
    }
    if (next.kind == term_kind::product && next.get<product_map>().matrix) {
        const sparse_storage& matrix = **next.get<product_map>().matrix;
        add_context(matrix.owner);
        add_size(matrix.slots.width * slot_stride(matrix.rows));
    }
    const auto& change = next.get<shape_change>();
    if (add(*next.operands[0]).size() == 0 && change.from.size() != 0)
        throw error(
            "this view or expression has been moved from; to exchange the elements of two "
            "views, call swap(a, b) without std::");
    for (const term* operand : std::span(next.operands).subspan(1))
        if (operand != nullptr) add(*operand);
    add_shape(change.to, shape);
}

void require_assignable(const extents& value, const extents& target) {
    if (!broadcasts_to(value, target))
        throw shape_error(
            fmt::format("cannot assign shape {} to shape {}", to_string(value), to_string(target)));
}

}  // namespace sinter::detail
