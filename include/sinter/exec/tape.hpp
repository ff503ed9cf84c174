#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <thread>
#include <vector>

#include <sinter/base/number.hpp>
#include <sinter/exec/storage.hpp>
#include <sinter/graph/node.hpp>

namespace sinter::detail {

class skeleton_launch;
using skeleton_feed = std::function<void(skeleton_launch&)>;

/// Statements as they are recorded: their structure as nodes, and beside each node its run-time
/// value. The nodes are the key of the plan cache. A tape keeps its memory from run to run.
class tape {
public:
    struct entry {
        storage_handle data;
        node_id node = no_node;
        bool is_written = false;
        skeleton_feed feed = {};  ///< Launches the skeleton whose output this is.
    };

    /// Names something that must become one node however often it is met.
    struct identity {
        std::uint64_t of = 0;
        std::uint64_t aspect = 0;
        friend bool operator==(const identity&, const identity&) = default;
    };

    /// A length to go back to.
    struct mark {
        node_id nodes = 0;
        std::size_t arrays = 0;
        std::size_t shapes = 0;
        std::size_t identities = 0;
    };

    node_id add(node added, std::uint64_t value = 0) {
        if (size_ == capacity_) grow();
        nodes_[size_] = added;
        values_[size_] = value;
        return size_++;
    }

    /// Adds a node that keeps its own place as its origin.
    node_id add_leaf(op code, element_type type, std::uint64_t value, node_id a = no_node,
                     node_id b = no_node) {
        return add({code, type, 0, {a, b, size_}}, value);
    }

    node_id argument(number value) { return add_leaf(op::argument, value.type, value.bits); }
    node_id constant(number value) { return add(constant_node(value)); }

    /// Operands must have the types that the operation computes in.
    node_id apply(op code, element_type type, node_id a, node_id b = no_node, node_id c = no_node) {
        return add({code, type, 0, {a, b, c}});
    }

    node_id cast(node_id value, element_type type) {
        return nodes_[value].type == type ? value : apply(op::cast, type, value);
    }

    node_id space(const extents& shape, element_type index_type);

    /// Throws if the array is mapped. The array's dense access is the next node.
    node_id array(const storage_handle& data);
    static node_id dense_access(node_id array) { return array + 1; }

    node_id find(identity key) const {
        const node_id index = slots_[slot_of(key)];
        return index == no_node ? no_node : known_[index].id;
    }
    void remember(identity key, node_id id);

    /// Finds a node, or remembers the one that `make` adds.
    template <class Make>
    node_id once(identity key, Make&& make) {
        node_id id = find(key);
        if (id == no_node) {
            id = make();
            remember(key, id);
        }
        return id;
    }

    /// Throws if the array is read-only.
    void mark_stored(node_id access);
    void set_feed(node_id array, skeleton_feed feed) {
        arrays_[values_[array]].feed = std::move(feed);
    }
    const skeleton_feed& feed_of(node_id array) const { return arrays_[values_[array]].feed; }

    /// A number that no frame of this tape has had.
    node_id next_frame() { return frames_++; }

    const node& operator[](node_id id) const { return nodes_[id]; }
    std::uint64_t value_at(node_id id) const { return values_[id]; }

    const storage_handle& handle_at(node_id array) const { return arrays_[values_[array]].data; }
    storage& storage_at(node_id array) const { return *handle_at(array); }
    const extents& shape_at(node_id space) const { return shapes_[values_[space]]; }
    const entry* entry_of(const storage& data) const;

    std::span<const node> nodes() const { return {nodes_.data(), size_}; }
    std::span<const entry> arrays() const { return arrays_; }
    bool empty() const { return size_ == 0; }

    /// Marks the arrays that only the tape still holds, and returns the whole structure.
    std::string_view seal();

    mark here() const { return {size_, arrays_.size(), shapes_.size(), known_.size()}; }
    void rewind(const mark& to);
    void clear() {
        rewind({});
        fault_sources = 0;
        frames_ = 0;
        is_deferred = false;
    }

    /// The thread whose statements these are, while there are any.
    std::thread::id recorder;
    /// Whether its statements have returned already, as they do inside `fuse`.
    bool is_deferred = false;
    /// How many of its nodes can fault.
    std::size_t fault_sources = 0;

private:
    struct known_identity {
        identity key;
        node_id id;
        std::uint32_t slot;
    };

    void grow();

    std::uint32_t slot_of(identity key) const {
        constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        const std::uint64_t hash =
            (key.of * golden_ratio + key.aspect + (key.aspect >> 28U)) * golden_ratio;
        const auto mask = static_cast<std::uint32_t>(slots_.size() - 1);
        auto slot = static_cast<std::uint32_t>(hash >> 40U) & mask;
        while (slots_[slot] != no_node && known_[slots_[slot]].key != key) slot = (slot + 1) & mask;
        return slot;
    }

    node_id size_ = 0;
    node_id capacity_ = 0;
    node_id frames_ = 0;
    node_id last_space_ = no_node;

    std::vector<node> nodes_;
    std::vector<std::uint64_t> values_;
    std::vector<entry> arrays_;
    std::vector<extents> shapes_;
    // An open-addressed table of indices into `known_`. Unlike a standard map it allocates nothing
    // when warm, and entries can leave it newest first.
    std::vector<known_identity> known_;
    std::vector<node_id> slots_ = std::vector<node_id>(256, no_node);
};

}  // namespace sinter::detail
