#pragma once

#include <string>
#include <vector>

#include <sinter/graph/program.hpp>

namespace sinter::detail {

/// A buffer argument. Arrays and accesses are named by their origin.
struct buffer_parameter {
    node_id array = no_node;
    node_id access = no_node;
    element_type type{};
    bool reads = false;
    bool writes = false;
    bool overwrites = false;
    bool renamed = false;
    bool is_reduced = false;  ///< It takes the result of a reduction.
    bool is_scattered = false;
};

/// What the launcher works out for each launch.
enum class launch_value : std::uint8_t {
    first,           ///< The first position, or row.
    count,           ///< How many positions, or rows.
    chunk,           ///< Positions along a row for each work-group.
    stream,          ///< Whether outputs bypass the cache.
    fault_base,      ///< The tape's first fault word.
    totals_at,       ///< The scratch word where the groups' totals start.
    earlier_totals,  ///< How many totals lie there before the launch.
    hand_on_at,      ///< The scratch word for the launch's own total; 0 to write the results.
    mail_at,         ///< The mailbox word of the first result.
    columns,         ///< The last extent.
    tile_rows,       ///< Rows for each work-group.
    across,          ///< Work-groups along a row.
    team_log,        ///< The base 2 logarithm of the work-items on a row.
    share_first,     ///< The first position of the part's share.
    slot_stride,     ///< In the part's resident arrays.
    size_of_enum
};

/// A member of the one structure that carries all of a kernel's values.
struct field {
    enum class source : std::uint8_t { tape, offset, launch };

    source from{};
    std::size_t which = 0;  ///< An origin, a buffer parameter, or a `launch_value`.
    element_type type{};
    std::string name;
    std::size_t offset = 0;
};

/// A kernel's arguments: its buffers, the fault words if it has checks, scratch memory and the
/// mailbox if it reduces, and the structure. They are named in order of first use, so equal work on
/// other arrays is the same source.
class signature {
public:
    /// Each returns the OpenCL C for the argument, adding it if it is new.
    std::string tape_value(const node& argument);
    std::string launch(launch_value which, element_type type);
    std::string offset_of(std::size_t buffer, element_type type);
    std::string fault_words();

    /// Replaces each launch value that the text names in braces.
    std::string fill_launch_values(std::string text, element_type type);

    /// The index of the buffer that a load or a store uses.
    std::size_t read(const program& work, node_id access);
    std::size_t write(const program& work, const output& written);
    std::string buffer_name(std::size_t buffer) const;

    /// Lays the structure out, and returns its definition and the kernel's parameter list.
    std::pair<std::string, std::string> close();

    /// The parameters' names, for a call. There must be no reduction.
    std::string names() const;

    std::vector<buffer_parameter> buffers;
    std::vector<field> fields;
    std::size_t field_bytes = 0;
    bool has_checks = false;
    std::size_t scratch_words = 0;  ///< Of one total of all its reductions.

private:
    std::size_t buffer_for(const program& work, node_id access, bool renamed);
    std::string field_for(field::source from, std::size_t which, element_type type,
                          std::string name);

    std::size_t tape_values_ = 0;
};

}  // namespace sinter::detail
