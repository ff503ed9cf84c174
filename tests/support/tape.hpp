#pragma once

#include <map>
#include <vector>

#include <sinter/graph/program.hpp>

#include "support/model.hpp"

namespace sinter_test {

using detail::no_node;
using detail::node;
using detail::node_id;

/// The run-time values of a tape, by origin: an array's elements, an argument, a space's size.
using tape_values = std::map<node_id, numbers>;

/// Writes a tape by hand, so that passes and code generation are tested with no device.
class tape {
public:
    /// `size` is that of the arrays and of the statements' usual space.
    explicit tape(std::size_t size = 4) : size_(size), space_(space(size)) {}

    node_id space(std::size_t size);
    /// Zero-filled. Returns the array's origin, which is also how `values` names it.
    node_id array(element_type type = element_type::float32, std::uint16_t flags = 0);
    node_id argument(number value);
    node_id position();

    node_id load(node_id array);
    /// Reads the array from its end: the simplest read at other positions.
    node_id load_reversed(node_id array);
    node_id cast(node_id value, element_type type);
    node_id apply(op code, std::vector<node_id> operands);

    struct assignment {
        node_id array;
        node_id value;
    };
    /// One statement.
    void assign(const std::vector<assignment>& outputs, node_id space = no_node);
    void assign(node_id array, node_id value) { assign({{array, value}}); }
    void assign_reversed(node_id array, node_id value);

    element_type type_of(node_id id) const { return nodes_[id].type; }
    const std::vector<node>& nodes() const { return nodes_; }
    detail::program parse() const { return detail::program::parse(nodes_); }

    tape_values values;

private:
    node_id add(op code, element_type type, node_id a = no_node, node_id b = no_node,
                node_id c = no_node);
    node_id next() const { return static_cast<node_id>(nodes_.size()); }
    node_id reversed_access(node_id array);

    std::vector<node> nodes_;
    std::map<node_id, node_id> reversed_accesses_;
    std::size_t size_;
    node_id space_;
};

/// Limits that no test reaches.
inline constexpr detail::kernel_limits no_limits{1U << 20U, 1U << 20U};

/// Whether every kernel fits. The argument limit is the device's, and so is strict; the work limit
/// only bounds build times, and does not count the few nodes that address a lone output.
testing::AssertionResult fits(const detail::program& work, detail::kernel_limits limits);

/// How many nodes with this code the statement needs.
std::size_t count_of(op code, const detail::program& work, const detail::statement& kernel);

/// The origins of the arrays that the statement writes.
std::vector<node_id> arrays_written(const detail::program& work, const detail::statement& kernel);

}  // namespace sinter_test
