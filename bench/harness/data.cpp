#include "harness/data.hpp"

#include <future>
#include <thread>
#include <vector>

namespace bench {

void in_parallel(std::size_t n, const std::function<void(std::size_t, std::size_t)>& work) {
    const std::size_t pieces = std::max(1U, std::thread::hardware_concurrency());
    std::vector<std::future<void>> running(pieces);
    for (std::size_t i = 0; i < pieces; ++i) {
        running[i] = std::async(std::launch::async, work, n * i / pieces, n * (i + 1) / pieces);
    }
    for (auto& piece : running) piece.get();
}

std::span<std::byte> scratch_bytes(std::size_t count) {
    static std::unique_ptr<std::byte[]> bytes;
    static std::size_t capacity = 0;
    if (capacity < count) {
        bytes = std::make_unique_for_overwrite<std::byte[]>(count);
        capacity = count;
    }
    in_parallel(count, [](std::size_t begin, std::size_t end) {
        std::fill(bytes.get() + begin, bytes.get() + end, std::byte{0});
    });
    return {bytes.get(), count};
}

}  // namespace bench
