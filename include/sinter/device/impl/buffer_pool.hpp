#pragma once

#include <sinter/device/buffer.hpp>
#include <sinter/device/impl/session.hpp>
#include <sinter/device/statistics.hpp>

#include <boost/intrusive/list.hpp>

#include <cstddef>
#include <mutex>
#include <vector>

namespace sinter::detail {

/// The buffers of one queue. Idle ones wait in intrusive lists, so a warm call allocates nothing.
class buffer_pool {
public:
    buffer_pool(device_session& session, counters& counts);
    buffer_pool(const buffer_pool&) = delete;
    buffer_pool& operator=(const buffer_pool&) = delete;
    ~buffer_pool();

    buffer allocate(std::size_t bytes);
    buffer allocate_on_host(std::size_t bytes);
    /// Holds a reference to memory from elsewhere, which is neither counted nor reused.
    buffer adopt(cl::Buffer memory, std::size_t bytes);
    void give_back(memory_block& lent) noexcept;
    void release_idle() noexcept;

    std::size_t idle_bytes() const;

private:
    using hook = boost::intrusive::list_member_hook<>;

    struct block : memory_block {
        std::size_t size_class = 0;
        hook in_class;
        hook in_age;
    };

    template <hook block::*Hook>
    using block_list =
        boost::intrusive::list<block, boost::intrusive::member_hook<block, hook, Hook>>;

    block* create(std::size_t capacity, bool is_on_host = false);
    void destroy(block& unused) noexcept;

    // These need the mutex held.
    std::size_t idle_limit() const noexcept;
    void mark_lent(const block& taken) noexcept;
    void unlink(block& idle) noexcept;
    void shrink_to(std::size_t bytes, std::size_t blocks) noexcept;

    device_session& session_;
    counters& counts_;

    mutable std::mutex mutex_;
    std::vector<block_list<&block::in_class>> by_class_;
    block_list<&block::in_age> by_age_;  // Oldest first.
    std::size_t idle_bytes_ = 0;
    std::size_t lent_bytes_ = 0;
    std::size_t peak_lent_bytes_ = 0;
};

struct buffer_size_class {
    std::size_t index;
    std::size_t capacity;
};

/// Sixteen classes to each doubling, so at most 6.25% is wasted, in steps of at least 128 bytes.
buffer_size_class size_class_of(std::size_t bytes);

}  // namespace sinter::detail
