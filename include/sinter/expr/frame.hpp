#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>

#include <sinter/exec/partition.hpp>
#include <sinter/exec/tape.hpp>
#include <sinter/expr/index_map.hpp>

// Views are pushed down to the arrays. Lowering carries a frame: the coordinates at which the
// current subexpression is wanted, as affine forms of index nodes. Maps compose here, on the host,
// so that a chain of slices costs a kernel one multiplication an axis.

namespace sinter::detail {

/// `offset` plus a multiple of each of some index nodes.
struct affine {
    struct part {
        node_id index;
        std::int64_t stride;
    };

    boost::container::small_vector<part, 3> parts;
    std::int64_t offset = 0;
    /// Whether the offset is an argument. That must not depend on whether it happens to be 0.
    bool is_shifted = false;

    static affine of(node_id index) { return {{{index, 1}}}; }
    affine& add(const affine& other, std::int64_t factor);
};

using coordinates = boost::container::small_vector<affine, 3>;

/// Writes index arithmetic on a tape.
class index_writer {
public:
    index_writer(tape& statements, element_type index_type)
        : recorded(statements), type(index_type) {}

    node_id given(std::int64_t value) {
        return recorded.argument(convert(number::of(value), type));
    }
    node_id node_of(const affine& form);
    node_id quotient(node_id index, std::int64_t divisor);
    node_id edge(node_id index, std::int64_t extent, edge_rule rule, bool is_far = false);
    node_id loop(node_id count, loop_kind kind);
    /// A loaded value that is known to lie in that range, of 32-bit numbers.
    node_id bounded(node_id value, interval range);
    node_id less(node_id a, node_id b) {
        return recorded.apply(op::less, element_type::boolean, a, b);
    }

    /// The coordinates of a row-major position, within the given leading axes of a shape.
    coordinates split(const affine& position, const extents& shape, std::size_t axes);

    /// Equal forms on one array give one node, which is how later passes know a same-index read.
    node_id access(node_id array, const affine& position);

    tape& recorded;
    const element_type type;
};

/// Where, within a shape, an expression is wanted. It is given as coordinates, as a row-major
/// position, or as both; the other is worked out when it is first needed.
class frame {
public:
    /// The frame of a statement's own space.
    frame(index_writer& writer, const extents& extent, node_id space);

    /// A frame within another. It inherits only whether elements repeat.
    frame(const frame& outer, const extents& extent, coordinates at,
          std::optional<affine> position = {});

    const affine& coordinate(std::size_t axis) const;
    const affine& position() const;

    /// The frame of an operand that broadcasts to this one.
    frame broadcast_from(const extents& operand) const;
    frame reshaped_from(const extents& operand) const;

    bool is_statement() const { return space_ != no_node; }
    /// Whether the statement runs along rows, with `row` as one index and `column` as the other.
    bool has_rows() const { return is_statement() && shape.rank() > 1 && shape.back() >= long_row; }
    affine row() const { return affine::of(of_space(op::row)); }

    static constexpr std::int64_t long_row = 32;

    index_writer& indices;
    const extents& shape;
    const node_id id;          ///< Differs from that of every other frame on the tape.
    bool is_in_order = false;  ///< Its position is the statement's.
    bool repeats = false;      ///< It may visit an element many times.
    /// Set in the loop of a team, whose row this is.
    loop_kind team = loop_kind::serial;
    std::optional<affine> team_row;

private:
    node_id of_space(op code) const;
    void split_space() const;

    node_id space_ = no_node;
    mutable coordinates coordinates_;
    mutable std::optional<affine> position_;
};

/// Kinds of things that lowering remembers on the tape, beside arrays and captured values.
enum class memory_of : std::uint64_t {
    space_index = 1,
    product,
    sum,
    access,
    view,
    stored_fold,
    table
};

inline std::uint64_t aspect_of(memory_of kind, std::uint64_t a = 0, std::uint64_t b = 0) {
    constexpr std::uint64_t field = (1 << 28) - 1;
    return static_cast<std::uint64_t>(kind) << 56U | (a & field) << 28U | (b & field);
}

}  // namespace sinter::detail
