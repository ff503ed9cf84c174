#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>
#include <optional>
#include <vector>

#include <sinter/device/buffer_range.hpp>
#include <sinter/device/foreign.hpp>
#include <sinter/exec/fault_ledger.hpp>
#include <sinter/exec/host_memory.hpp>
#include <sinter/exec/partition.hpp>
#include <sinter/exec/storage_handle.hpp>

namespace sinter::detail {

/// A run of an array's elements in one part's memory.
struct window {
    interval range;
    buffer memory;
};

struct part_state;

/// Memory for at least one element, padded to whole vectors.
buffer allocate_elements(part_state& device, element_type type, std::int64_t count);

/// Who else knows an array's memory. If anyone does, its buffers never change, every store reaches
/// them, and no copy of its elements is trusted.
enum class sharing : std::uint8_t {
    none,
    handed_out,  ///< Ours, but the program has asked for the buffers.
    wrapped      ///< The program's, with no padding and only its elements' alignment.
};

/// The elements of an array. Its shape never changes; the rest is guarded by the context's mutex.
class storage : public std::enable_shared_from_this<storage> {
public:
    storage(const context& devices, element_type element, const extents& extent);

    /// Memory for `range` in a part, with undefined contents.
    window allocate(std::size_t part, interval range) const;

    /// Gives every part its memory. Blank elements stay undefined until `materialise`.
    void reserve();
    void materialise();

    /// Call once new contents are enqueued.
    void mark_written();

    /// Takes the elements of `from`, which has its shape, type and context, and is left undefined.
    /// They are copied only if either is shared.
    void replace_contents(storage& from);

    /// Returns the memory to the pool. The array is blank again.
    void release();

    /// The bytes of `range`, which lies inside a window of that part.
    buffer_range bytes_in(std::size_t part, const window& held, interval range) const;

    /// Throws `error` while a part is mapped.
    void require_unmapped() const;

    /// Each throws `error` if the flags of wrapped memory forbid that to a kernel.
    void require_readable() const;
    void require_writable() const;

    bool is_shared() const { return shared != sharing::none; }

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

    sharing shared = sharing::none;
    kernel_access access = kernel_access::read_write;
    /// Wrapped host memory. `reserve`, `materialise` and `bytes_in` take it from the host.
    std::unique_ptr<host_memory> host;
};

}  // namespace sinter::detail
