#pragma once

#include <boost/container/small_vector.hpp>

#include <sinter/exec/context_state.hpp>
#include <sinter/expr/frame.hpp>
#include <sinter/expr/index_map.hpp>
#include <sinter/expr/reduce_all.hpp>

namespace sinter::detail {

/// Writes one statement on a tape, in one walk over its terms. They have passed the survey. What
/// cannot be computed in place becomes an earlier statement, into a temporary.
class statement_writer {
public:
    statement_writer(const context& devices, tape& statements, const extents& shape,
                     element_type index_type);

    /// For a statement that `outer` needs before its own.
    statement_writer(const statement_writer& outer, const extents& shape);

    /// The target is an array or a view of one.
    void store(const term& target, const term& value);
    void store(const storage_handle& target, node_id value);
    void scatter(const term& target, const term& value, store_mode mode, const term* condition);
    void reduce(const storage_handle& result, const term& value, const reducer_terms& with);
    void end();

    node_id lower(const term& next, const frame& at, element_type type);
    node_id load(const storage_handle& data, const frame& at);
    /// A user's operator, over parameters.
    node_id lower_operator(const term& combine, element_type type);
    node_id reducer_for(const reducer_terms& with, element_type input);

    /// Evaluates an expression into a temporary, in an earlier statement.
    storage_handle stored(const term& value, const extents& shape);

    /// The same for a view, once however often it is met, and then reads it.
    node_id load_stored(const term& view, const frame& at);

    /// Puts a skeleton's input, or its operation, before the rest of a list.
    node_id listed(std::size_t slot, node_id value, node_id rest);
    /// Ends a statement whose list a skeleton reads. The output learns of their faults.
    void feed_skeleton(const storage_handle& output, node_id list, skeleton_feed feed);

    const context& owner;
    tape& recorded;
    index_writer indices;
    const node_id space;
    const frame root;
    const node_id outermost;             ///< The root frame of the statement that the user wrote.
    loop_kind team = loop_kind::serial;  ///< Once a fold has chosen.

private:
    node_id lower(const term& next, const frame& at);
    node_id lower_operation(const term& next, const frame& at);
    node_id lower_guarded(const term& next, const frame& at, element_type type, node_id condition,
                          bool holds);
    node_id lower_host_record(const element_value& value, std::uint64_t capture,
                              std::uint32_t piece = 0);
    node_id lower_parts(const term& whole, const term* list, std::size_t first, const frame& at);
    node_id lower_arguments(const term* list, const frame& at);
    node_id lower_call(const term& next, const frame& at);
    node_id lower_product(const term& next, const frame& at);
    node_id fold_slots(const sparse_storage& matrix, const term& operand, element_type type,
                       const frame& at);
    node_id lower_table(const term& next);
    node_id lower_view(const term& next, const frame& at);
    node_id lower_remap(const term& next, const index_map& map, const frame& at);
    node_id lower_stencil(const term& next, const frame& at);

    frame remapped(const index_map& map, const frame& at, node_id* is_inside);
    frame gathered(const term& next, const frame& at, node_id& is_valid);
    node_id place_of(const term& target, const frame& at, node_id& is_valid, std::uint16_t& offset);
    node_id access(const storage_handle& data, const frame& at);
    node_id both(node_id a, node_id b);

    bool needs_temporaries() const;
    void close();

    /// If its type is not that of its array, it writes the member at that offset.
    struct pending_store : node {
        std::uint16_t offset = 0;
    };

    /// A condition under which the term being lowered is used.
    struct guard {
        node_id condition;
        bool holds;
        const guard* outer;
    };

    node_id divide_lanes(op code, node_id dividend, const host_value& divisor);
    void widen_to_element(pending_store& written);

    const guard* guards_ = nullptr;
    boost::container::small_vector<pending_store, 4> stores_;
    boost::container::small_vector<node_id, 16> reads_;
};

/// An array as a term. The handle must outlive it.
term term_of(const storage_handle& data);

}  // namespace sinter::detail
