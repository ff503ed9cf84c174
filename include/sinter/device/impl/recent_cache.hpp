#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

namespace sinter::detail {

/// The most recently used objects, by key. Threads may share it, and each object is made once.
template <class T>
class recent_cache {
public:
    explicit recent_cache(std::size_t capacity) : capacity_(capacity) {}

    template <class Make>
    std::shared_ptr<T> find_or_make(const std::string& key, Make make) {
        const std::lock_guard lock(mutex_);
        if (const auto found = entries_.find(key); found != entries_.end()) {
            found->second.last_use = ++uses_;
            return found->second.object;
        }
        std::shared_ptr<T> object = make();
        if (entries_.size() >= capacity_) {
            // A scan is nothing beside the build that has just run.
            entries_.erase(std::ranges::min_element(
                entries_, {}, [](const auto& each) { return each.second.last_use; }));
        }
        entries_.emplace(key, entry{object, ++uses_});
        return object;
    }

private:
    struct entry {
        std::shared_ptr<T> object;
        std::uint64_t last_use;
    };

    std::mutex mutex_;
    std::unordered_map<std::string, entry> entries_;
    std::size_t capacity_;
    std::uint64_t uses_ = 0;
};

}  // namespace sinter::detail
