#pragma once

#include <initializer_list>

#include <sinter/codegen/skeleton/skeleton.hpp>
#include <sinter/exec/kernel_launch.hpp>

namespace sinter::detail {

/// Launches skeletons over the inputs of one statement, each part over its share of the positions.
/// It exists only while the context is locked.
class skeleton_launch {
public:
    using integers = std::span<const std::int64_t>;

    /// Brings each part what its share reads.
    skeleton_launch(kernel_launch& inputs, storage& result);

    /// A kernel that has been built for a part.
    struct built {
        kernel& code;
        std::size_t part;
        std::int64_t group_size;
    };

    /// With PTX, `registers` limits those of a work-item, so that several groups run together.
    built build(std::size_t part, const skeleton& text, std::int64_t group_size,
                integers constants = {}, std::int64_t registers = 0);
    /// A null buffer is a null pointer.
    void launch(const built& which, std::int64_t groups,
                std::initializer_list<const buffer*> buffers,
                std::initializer_list<std::int64_t> values = {});

    /// Whether a part runs a skeleton's GPU shape, if that needs so much local memory. Otherwise
    /// each work-group is one work-item.
    bool has_groups(std::size_t part, std::size_t local_bytes) const;
    /// For those, how many positions each takes, at least `least`. It is a multiple of 1,024.
    std::int64_t run_length(std::size_t part, std::int64_t least) const;
    /// Whether stores should bypass the cache, if the part moves so many bytes for each position.
    bool streams(std::size_t part, std::size_t bytes) const;
    std::int64_t lanes(std::size_t part) const;

    /// Marks an array as written, and as depending on whatever faults the inputs have.
    void publish(storage& result) const;
    /// Before the host acts on something that it has read. Throws `range_error` for such a fault.
    void report_faults() const;

    context_state& state;
    const context& owner;
    const partition shares;
    const element_type index_type;
    storage& output;  ///< Of the statement. It may only stand in for the results.

private:
    kernel_launch& inputs_;
    boost::container::small_vector<kernel_launch::windows, 1> memory_;
    std::vector<std::unique_ptr<window>> copies_;
};

}  // namespace sinter::detail
