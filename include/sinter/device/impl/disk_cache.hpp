#pragma once

#include <sinter/device/device.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace sinter::detail {

/// A folder of checksummed values, which many processes may use at once. Any failure is a miss.
///
/// An entry is a checksum, the key's length, the key and the value. The key is compared in full, so
/// two keys with one file name only evict each other.
class disk_cache {
public:
    static constexpr std::uintmax_t default_max_bytes = std::uintmax_t{256} << 20;

    /// Kernels count towards the size cap. Bandwidths are never evicted, so that weights repeat.
    enum class kind : std::uint8_t { kernel, bandwidth };

    /// With an empty path nothing is kept.
    explicit disk_cache(std::filesystem::path folder, std::uintmax_t max_bytes = default_max_bytes);

    /// SINTER_CACHE_DIR, else `sinter` in the user's cache folder, else none.
    static disk_cache from_environment();

    /// Removes an entry that is damaged.
    std::optional<std::string> load(kind what, std::string_view key) const;

    /// Replaces a kernel, but keeps a bandwidth that another process has stored meanwhile.
    void store(kind what, std::string_view key, std::string_view value) const;

    /// Creates the folder if need be, and tells whether `store` stands a chance.
    bool prepare() const;

    const std::filesystem::path& folder() const { return folder_; }

private:
    std::filesystem::path path_of(kind what, std::string_view key) const;
    void trim() const;

    std::filesystem::path folder_;
    std::uintmax_t max_bytes_;
};

/// The part of a key that names the platform, the device and the driver.
std::string cache_identity(const device_info& info);

}  // namespace sinter::detail
