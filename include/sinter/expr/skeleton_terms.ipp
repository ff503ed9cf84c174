#include <sinter/expr/skeleton_terms.hpp>

#include <sinter/base/error.hpp>
#include <sinter/exec/recording.hpp>
#include <sinter/expr/evaluate.hpp>
#include <sinter/expr/lowering.hpp>

namespace sinter::detail {

skeleton_terms::skeleton_terms(const std::array<const term*, skeleton_input_count>& inputs,
                               const term* operation, const context* wanted)
    : inputs_(inputs), operation_(operation) {
    if (wanted != nullptr) found_.add_context(*wanted);
    for (const term* next : inputs)
        if (next != nullptr) shape_ = broadcast(shape_, found_.add(*next));
    found_.add_size(shape_.size());
    if (operation != nullptr) found_.add(*operation);
    owner_ = &found_.settle_context();
}

void skeleton_terms::run(const std::function<void(skeleton_launch&)>& body) const {
    // It takes the place of an output, and so learns of the inputs' faults.
    const storage_handle stand_in = make_storage(*owner_, element_type::uint8, {});
    const extents positions{shape_.size()};
    recording session(*owner_);
    statement_writer writer(*owner_, session.statements(), positions, found_.index_type());
    const frame at = writer.root.reshaped_from(shape_);

    node_id list = no_node;
    for (std::size_t k = 0; k != inputs_.size(); ++k)
        if (const term* next = inputs_.at(k))
            list =
                writer.listed(first_skeleton_input + k, writer.lower(*next, at, next->type), list);
    if (operation_ != nullptr)
        list = writer.listed(skeleton_operation,
                             writer.lower_operator(*operation_, operation_->type), list);
    writer.feed_skeleton(stand_in, list, [&](skeleton_launch& launcher) { body(launcher); });
    session.commit_now();
}

storage_handle reshaped(storage_handle elements, const extents& shape) {
    if (elements->shape == shape) return elements;
    storage_handle result = make_storage(elements->owner, elements->type, shape);
    if (elements->parts.size() == 1) {
        take_elements(*elements, *result);
    } else {
        const term flat = term_of(elements);
        const shape_change change{elements->shape, shape};
        assign(result, {.kind = term_kind::reshape,
                        .type = flat.type,
                        .operands = {&flat},
                        .payload = &change});
    }
    return result;
}

}  // namespace sinter::detail
