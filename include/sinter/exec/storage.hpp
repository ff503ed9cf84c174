#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <vector>

#include <sinter/device/buffer_range.hpp>
#include <sinter/exec/fault_ledger.hpp>
#include <sinter/exec/partition.hpp>
#include <sinter/exec/storage_handle.hpp>

namespace sinter::detail {

/// A run of an array's elements in one part's memory.
struct window {
    interval range;
    buffer memory;
};

/// The elements of an array. Its shape never changes; the rest is guarded by the context's mutex.
class storage {
public:
    storage(const context& devices, element_type element, const extents& extent);

    /// Memory for `range` in a part, with undefined contents.
    window allocate(std::size_t part, interval range) const;

    /// Gives every part its memory. Blank elements stay undefined until `materialise`.
    void reserve();
    void materialise();

    /// Call once new contents are enqueued.
    void mark_written();

    /// Returns the memory to the pool. The array is blank again.
    void release();

    /// The bytes of `range`, which lies inside a window of that part.
    buffer_range bytes_in(std::size_t part, const window& held, interval range) const;

    /// Throws `error` while a part is mapped.
    void require_unmapped() const;

    const context owner;
    const element_type type;
    const extents shape;

    boost::container::small_vector<window, 1> parts;
    /// For each part, elements of other parts that it has been sent. Empty after a write.
    std::vector<window> replicas;
    bool is_blank = true;  ///< All zeros, whatever the memory holds.
    std::vector<std::size_t> mapped_parts;
    suspicion suspect;
    /// For a reduction's result, which never changes: its number in the mailbox.
    std::optional<std::uint64_t> mail;
};

}  // namespace sinter::detail
