#include <sinter/expr/survey.hpp>

#include <algorithm>

#include <sinter/base/error.hpp>

namespace sinter::detail {

extents survey::add(const term& expression) {
    extents shape;
    visit(expression, shape);
    largest_size_ = std::max(largest_size_, shape.size());
    return shape;
}

void survey::add_context(const context& devices) {
    if (owner == nullptr) owner = &devices;
    if (*owner != devices)
        throw device_error(
            "the arrays of this statement belong to different contexts; bring them "
            "together with copy(context, array)");
}

void survey::add_shape(const extents& added, extents& shape) {
    if (added.rank() == 0) return;
    largest_size_ = std::max(largest_size_, added.size());
    if (shape.rank() == 0)
        shape = added;
    else if (shape != added)
        shape = broadcast(shape, added);
}

void survey::visit(const term& next, extents& shape) {
    switch (next.kind) {
        case term_kind::operation:
        case term_kind::cast:
            for (const term* operand : next.operands)
                if (operand != nullptr) visit(*operand, shape);
            return;
        case term_kind::array:
            if (const storage_handle& data = next.get<storage_handle>()) {
                add_context(data->owner);
                return add_shape(data->shape, shape);
            }
            return add_shape(empty_extents(next.rank), shape);
        case term_kind::host_value:
        case term_kind::parameter:
        case term_kind::random:
        case term_kind::position: return;
        case term_kind::sized: add(*next.operands[0]); return add_shape(next.get<extents>(), shape);
    }
}

}  // namespace sinter::detail
