#include <sinter/exec/tape.hpp>

#include <bit>

namespace sinter::detail {
namespace {

tape::identity identity_of(const storage& data) {
    return {std::bit_cast<std::uintptr_t>(&data), 0};
}

}  // namespace

node_id tape::space(const extents& shape, element_type index_type) {
    if (last_space_ < size_ && nodes_[last_space_].type == index_type &&
        shape_at(last_space_) == shape)
        return last_space_;
    auto hash = static_cast<std::uint64_t>(index_type);
    for (const std::int64_t extent : shape)
        hash = hash * 1000003 + static_cast<std::uint64_t>(extent);
    // The aspect counts collisions.
    for (identity key{hash, ~std::uint64_t{0}};; --key.aspect) {
        const node_id id = once(key, [&] {
            shapes_.push_back(shape);
            return add_leaf(op::space, index_type, shapes_.size() - 1);
        });
        if (shape_at(id) == shape && nodes_[id].type == index_type) return last_space_ = id;
    }
}

node_id tape::array(const storage_handle& data) {
    return once(identity_of(*data), [&] {
        data->require_unmapped();
        const node_id id = add_leaf(op::array, data->type, arrays_.size());
        add_leaf(op::dense_access, data->type, 0, id);
        const bool is_wrapped = data->shared == sharing::wrapped;
        if (is_wrapped) nodes_[id].detail = array_unpadded;
        // Wrappers are counted apart from tapes, so that the last one can run what is pending.
        arrays_.push_back({is_wrapped ? data->shared_from_this() : data, id});
        return id;
    });
}

void tape::mark_stored(node_id access) {
    entry& target = arrays_[values_[nodes_[access].operands[0]]];
    if (target.data->is_shared()) target.data->require_writable();
    target.is_written = true;
}

const tape::entry* tape::entry_of(const storage& data) const {
    const node_id id = find(identity_of(data));
    return id == no_node ? nullptr : &arrays_[values_[id]];
}

void tape::grow() {
    capacity_ = 2 * capacity_ + 64;
    nodes_.resize(capacity_);
    values_.resize(capacity_);
}

void tape::remember(identity key, node_id id) {
    if (8 * known_.size() >= slots_.size()) {
        slots_.assign(2 * slots_.size(), no_node);
        for (node_id index = 0; index != known_.size(); ++index) {
            known_[index].slot = slot_of(known_[index].key);
            slots_[known_[index].slot] = index;
        }
    }
    const std::uint32_t slot = slot_of(key);
    slots_[slot] = static_cast<node_id>(known_.size());
    known_identity& added = known_.emplace_back();
    added.key = key;
    added.id = id;
    added.slot = slot;
}

std::string_view tape::seal() {
    for (const entry& next : arrays_)
        if (next.data.use_count() == 1 && !next.data->is_shared())
            nodes_[next.node].detail = array_unobserved | (next.data->is_blank ? array_blank : 0);
    return {reinterpret_cast<const char*>(nodes_.data()), size_ * sizeof(node)};
}

void tape::rewind(const mark& to) {
    for (; known_.size() != to.identities; known_.pop_back()) slots_[known_.back().slot] = no_node;
    size_ = to.nodes;
    last_space_ = no_node;
    arrays_.resize(to.arrays);
    shapes_.resize(to.shapes);
}

}  // namespace sinter::detail
