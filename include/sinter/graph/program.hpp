#pragma once

#include <span>
#include <string_view>
#include <vector>

#include <sinter/graph/graph.hpp>
#include <sinter/graph/indexing.hpp>

namespace sinter::detail {

enum class fault_kind : std::uint8_t { division_by_zero = 1, bad_index = 2 };

struct output {
    node_id access = no_node;
    node_id value = no_node;
    /// Written to a fresh buffer, which then replaces the array's own.
    bool renamed = false;
    node_id guard = no_node;
    store_mode mode = store_mode::assign;
};

/// Sets a bit in a fault word wherever the predicate holds.
struct check {
    node_id predicate = no_node;
    fault_kind kind{};
    std::size_t word = 0;
};

/// Work over one space. Every load sees memory as it was before the statement, so a group of fused
/// statements is a statement too, and each one that leaves the passes is a kernel.
struct statement {
    node_id space = no_node;
    std::vector<output> outputs;
    std::vector<check> checks;
    /// Why the next statement could not join this one.
    std::string_view ended_by;

    bool feeds_skeleton() const {
        return !outputs.empty() && outputs[0].mode == store_mode::skeleton;
    }

    std::vector<node_id*> roots();

    /// Kernels number their fault words from this, so that equal work is the same source.
    std::size_t first_fault_word() const;
};

/// An array that a pass needs, shaped like a space. On the tape it takes two places after the last:
/// the array and its dense access.
struct temporary {
    element_type type{};
    node_id space_origin = no_node;
};

/// A function made of nodes.
struct fragment {
    std::vector<node_id> parameters;
    std::vector<node_id> results;
};

/// How to reduce. Elements gather in a short block, cheaply, and each block then joins the total,
/// carefully; that keeps long floating sums accurate at the price of one addition an element.
struct reducer {
    static constexpr int block_length = 16;

    std::vector<node_id> start;  ///< An empty block.
    fragment accumulate;         ///< (block, value, position) to block.
    fragment promote;            ///< Block to total. Empty where the two are the same.
    fragment combine;            ///< (total, total) to total.
    fragment finish;             ///< Total to result.

    bool is_blocked() const { return !promote.results.empty(); }
};

struct program {
    graph nodes;
    std::vector<statement> statements;
    std::vector<temporary> temporaries;
    std::unordered_map<node_id, reducer> reducers;  ///< Of each fold.
    std::size_t tape_size = 0;

    /// Reads a tape. Equal nodes merge here, and operations on records become plain ones.
    static program parse(std::span<const node> tape);

    /// Returns the dense access of a new array that nothing outside the program can see.
    node_id add_temporary(element_type type, node_id space);
    node_id load(node_id access);

    node_id array_of(node_id access) const { return nodes[access].operands[0]; }

    /// Whether a node loads a table, which a user's function indexes itself.
    bool is_table(node_id id) const;
    /// Whether two accesses may meet one array at different positions.
    bool same_array_elsewhere(node_id a, node_id b) const {
        return a != b && array_of(a) == array_of(b);
    }

    /// Who runs a node's loop; `serial` if it is no fold along axes. One kernel has one kind of
    /// team.
    loop_kind team_of(node_id id) const;
    loop_kind team_among(std::span<const node_id> ids) const;

    bool is_whole_reduction(const output& written) const;

    /// Whether the output replaces every element of its array.
    bool overwrites(const output& written) const;

    /// All the nodes of a statement, children first.
    std::vector<node_id> nodes_of(const statement& work) const;

    /// The accesses that are loaded among the given nodes.
    std::vector<node_id> reads_among(std::span<const node_id> ids) const;
    std::vector<node_id> reads_of(const statement& work) const;
};

/// What one kernel may hold.
struct kernel_limits {
    std::size_t argument_bytes = 0;
    std::size_t work = 0;  ///< In nodes, with library functions counted as several.

    /// What the given nodes take of each limit.
    static kernel_limits taken_by(const graph& nodes, std::span<const node_id> ids);

    bool admits(const kernel_limits& taken) const {
        return taken.argument_bytes <= argument_bytes && taken.work <= work;
    }
};

}  // namespace sinter::detail
