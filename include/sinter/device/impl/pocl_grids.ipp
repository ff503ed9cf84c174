#include <sinter/device/impl/pocl_grids.hpp>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <vector>

#include <sinter/device/impl/lifetime.hpp>

namespace sinter::detail {
namespace {

// PoCL keeps the 128 copies that were used last. These are sure to be among them.
constexpr std::size_t copies_remembered = 96;

struct loaded_copies {
    struct copy {
        std::size_t program_hash;
        std::size_t grid;
    };

    std::mutex mutex;
    std::vector<copy> newest_first;
};

}  // namespace

bool miscounts_kernel_copies(const device_info& info) {
    return info.is_pocl && std::strtol(info.driver_version.c_str(), nullptr, 10) < 7;
}

void enqueue_on_pocl(std::size_t program_hash, std::size_t grid,
                     const std::function<void()>& enqueue) {
    static auto& known = *new loaded_copies;
    const std::scoped_lock lock(known.mutex);
    auto& copies = known.newest_first;
    if (pocl_queue_count() == 1) {
        copies.clear();
        return enqueue();
    }
    const auto found = std::ranges::find(copies, program_hash, &loaded_copies::copy::program_hash);
    if (found != copies.end() && grid <= found->grid) {
        std::rotate(copies.begin(), found, found + 1);
        return enqueue();
    }
    finish_pocl_queues();
    enqueue();
    finish_pocl_queues();
    copies.insert(copies.begin(), {program_hash, grid});
    copies.resize(std::min(copies.size(), copies_remembered));
}

}  // namespace sinter::detail
