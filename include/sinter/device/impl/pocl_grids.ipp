#include <sinter/device/impl/pocl_grids.hpp>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cstdlib>
#include <mutex>
#include <vector>

#include <sinter/device/impl/built_program.hpp>
#include <sinter/device/impl/lifetime.hpp>

namespace sinter::detail {
namespace {

// PoCL keeps the 128 copies that were used last. These are sure to be among them.
constexpr std::size_t copies_remembered = 96;

struct loaded_copies {
    struct copy {
        std::size_t variant;
        std::size_t grid;
    };

    std::mutex mutex;
    std::vector<copy> newest_first;
};

/// PoCL has separate copies for each kernel and group size. Where it chooses the group, each grid
/// may get another.
std::size_t pocl_variant(const kernel& work, const launch_grid& launched) {
    std::size_t variant = work.code().source_hash();
    boost::hash_combine(variant, work.name());
    boost::hash_combine(variant, launched.group);
    if (launched.group[0] == 0) boost::hash_combine(variant, launched.items);
    return variant;
}

}  // namespace

bool miscounts_kernel_copies(const device_info& info) {
    return info.is_pocl && std::strtol(info.driver_version.c_str(), nullptr, 10) < 7;
}

void enqueue_on_pocl(const kernel& work, const launch_grid& launched,
                     const std::function<void()>& enqueue) {
    static auto& known = *new loaded_copies;
    const std::scoped_lock lock(known.mutex);
    auto& copies = known.newest_first;
    if (pocl_queue_count() == 1) {
        copies.clear();
        return enqueue();
    }
    const std::size_t variant = pocl_variant(work, launched);
    const std::size_t grid = std::ranges::max(launched.items);
    const auto found = std::ranges::find(copies, variant, &loaded_copies::copy::variant);
    if (found != copies.end() && grid <= found->grid) {
        std::rotate(copies.begin(), found, found + 1);
        return enqueue();
    }
    finish_pocl_queues();
    enqueue();
    finish_pocl_queues();
    copies.insert(copies.begin(), {variant, grid});
    copies.resize(std::min(copies.size(), copies_remembered));
}

}  // namespace sinter::detail
