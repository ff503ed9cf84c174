#pragma once

#include <sinter/exec/context_state.hpp>
#include <sinter/expr/reduce_all.hpp>
#include <sinter/expr/term.hpp>

namespace sinter::detail {

/// Writes one statement on a tape, in one walk over its terms. They have passed the survey.
class statement_writer {
public:
    statement_writer(const context_state& state, tape& recorded, const extents& shape,
                     element_type index_type);

    void store(const term& target, const term& value);
    void reduce(const storage_handle& result, const term& value, const reducer_terms& with);
    void end();

private:
    node_id lower(const term& next, element_type type, bool is_broadcast);
    node_id lower(const term& next, bool is_broadcast);
    node_id lower_operation(const term& next, bool is_broadcast);
    node_id access(const storage_handle& data);
    node_id position(bool is_broadcast);
    void write(node_id place, node_id value);

    const context_state& state_;
    tape& tape_;
    const extents& shape_;
    element_type index_type_;
    node_id space_;
};

}  // namespace sinter::detail
