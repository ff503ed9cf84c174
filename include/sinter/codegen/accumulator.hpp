#pragma once

#include <sinter/codegen/emitter.hpp>

namespace sinter::detail {

using lane_values = std::vector<lane_value>;

/// The state of one fold in one work-item. Constructing it declares its variables.
class accumulator {
public:
    /// With `are_lanes_joined` all the lanes feed one result; otherwise each has its own.
    accumulator(emitter& out, node_id fold, std::size_t lanes, bool are_lanes_joined);

    /// Takes in an element, or another total. Unless the scalar `is_whole` holds, only the lanes of
    /// the mask `live` count.
    void add_element(const lane_value& value, const lane_value& position,
                     const std::string& is_whole, const std::string& live);
    void add_total(const lane_values& other, const std::string& is_whole, const std::string& live);

    /// Takes in a total that is as wide as its own.
    void merge(const lane_values& other);

    /// Call after the last element.
    void close();

    /// Leaves one lane, holding the total of all.
    void merge_lanes();

    /// Leaves, in each work-item of a team, the team's total. Teams are runs of `team` work-items,
    /// a power of two. Every work-item of the group must reach this.
    void merge_team(const std::string& team);

    void reset();
    lane_value result();
    const lane_values& total() const { return total_; }

    /// Declares what `merge_team` needs, at the top of a kernel.
    static void declare_team_memory(emitter& out);

private:
    lane_values call(const fragment& function, lane_values arguments, const lane_values& more = {});
    lane_values start(bool as_total);
    lane_values variables(const lane_values& values, std::size_t lanes);
    void assign(const lane_values& variables, const lane_values& values);
    void take_in(const fragment& function, const lane_values& variables, const lane_values& inputs,
                 const std::string& is_whole, const std::string& live);
    void take_in_by_lane(const fragment& function, const lane_values& state, lane_values inputs,
                         const std::string& is_whole, const std::string& live);
    lane_values fetched(std::string_view pattern);
    void butterfly(const std::string& width);
    void flush_block();

    emitter* out_;
    const reducer* logic_;
    std::size_t lanes_;  ///< Of the elements. The state may have just one.
    lane_values block_;
    lane_values total_;
    std::string steps_;
    bool has_elements_ = false;
};

/// A scalar's bits as a `ulong`, and back.
std::string to_word(const lane_value& value);
lane_value from_word(const std::string& word, lane_type type);

}  // namespace sinter::detail
