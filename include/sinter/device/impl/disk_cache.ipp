#include <sinter/device/impl/disk_cache.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <boost/crc.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

namespace sinter::detail {
namespace {

constexpr std::size_t cache_checksum_digits = 16;
constexpr std::string_view cache_kernel_extension = ".sinter-kernel";
constexpr std::string_view cache_bandwidth_extension = ".sinter-bandwidth";
constexpr std::string_view cache_draft_prefix = "sinter-draft-";

struct cache_file_closer {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using cache_file = std::unique_ptr<std::FILE, cache_file_closer>;

cache_file adopt_cache_file(int descriptor, const char* mode) {
    if (descriptor < 0) return nullptr;
    cache_file file(::fdopen(descriptor, mode));
    if (!file) ::close(descriptor);
    return file;
}

/// CRC-64/XZ, in hexadecimal.
std::string cache_checksum(std::string_view data) {
    boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> crc;
    crc.process_bytes(data.data(), data.size());
    return fmt::format("{:016x}", crc.checksum());
}

std::string cache_entry_heading(std::string_view key) {
    return fmt::format("\n{}\n{}", key.size(), key);
}

/// An entry is code that we will run, so a file that anyone else could have written is refused.
/// The check is on the open file, which also makes it hold in a folder that others can write to.
std::optional<std::string> read_private_file(const std::filesystem::path& path,
                                             std::uintmax_t max_bytes) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const cache_file file = adopt_cache_file(descriptor, "rb");
    struct stat status {};
    if (!file || ::fstat(descriptor, &status) != 0) return std::nullopt;
    if (!S_ISREG(status.st_mode) || status.st_uid != ::geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0 ||
        static_cast<std::uintmax_t>(status.st_size) > max_bytes) {
        return std::string();
    }
    std::string contents(static_cast<std::size_t>(status.st_size), '\0');
    contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
    return contents;
}

std::filesystem::path path_from_variable(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

disk_cache::disk_cache(std::filesystem::path folder, std::uintmax_t max_bytes)
    : folder_(std::move(folder)), max_bytes_(max_bytes) {
    // With a trailing slash, `prepare` would create the folder as a parent, which is not private.
    if (!folder_.has_filename()) folder_ = folder_.parent_path();
}

disk_cache disk_cache::from_environment() {
    if (const auto chosen = path_from_variable("SINTER_CACHE_DIR"); !chosen.empty()) {
        return disk_cache(chosen);
    }
    if (const auto caches = path_from_variable("XDG_CACHE_HOME"); caches.is_absolute()) {
        return disk_cache(caches / "sinter");
    }
    const auto home = path_from_variable("HOME");
    return disk_cache(home.empty() ? home : home / ".cache" / "sinter");
}

std::optional<std::string> disk_cache::load(kind what, std::string_view key) const {
    if (folder_.empty()) return std::nullopt;
    const std::filesystem::path path = path_of(what, key);
    const std::optional<std::string> entry = read_private_file(path, max_bytes_);
    if (!entry) return std::nullopt;

    std::error_code ignored;
    const std::string heading = cache_entry_heading(key);
    const auto body =
        std::string_view(*entry).substr(std::min(cache_checksum_digits, entry->size()));
    if (!entry->starts_with(cache_checksum(body)) || !body.starts_with(heading)) {
        std::filesystem::remove(path, ignored);
        return std::nullopt;
    }
    // Eviction goes by this time.
    std::filesystem::last_write_time(path, std::filesystem::file_time_type::clock::now(), ignored);
    return std::string(body.substr(heading.size()));
}

void disk_cache::store(kind what, std::string_view key, std::string_view value) const {
    std::string entry = cache_entry_heading(key).append(value);
    entry.insert(0, cache_checksum(entry));
    if (entry.size() > max_bytes_ || !prepare()) return;

    std::string draft = (folder_ / cache_draft_prefix).string() + "XXXXXX";
    cache_file file = adopt_cache_file(::mkstemp(draft.data()), "wb");
    if (!file) return;
    const bool written = std::fwrite(entry.data(), 1, entry.size(), file.get()) == entry.size() &&
                         std::fflush(file.get()) == 0;
    file.reset();

    std::error_code failure;
    if (written) {
        const std::filesystem::path path = path_of(what, key);
        // Unlike a rename, a link never replaces; but some file systems have no links.
        if (what == kind::bandwidth) std::filesystem::create_hard_link(draft, path, failure);
        if (what == kind::kernel || (failure && failure != std::errc::file_exists)) {
            std::filesystem::rename(draft, path, failure);
        }
    }
    std::filesystem::remove(draft, failure);
    trim();
}

bool disk_cache::prepare() const {
    if (folder_.empty()) return false;
    std::error_code ignored;
    std::filesystem::create_directories(folder_.parent_path(), ignored);
    ::mkdir(folder_.c_str(), S_IRWXU);
    return std::filesystem::is_directory(folder_, ignored) &&
           ::access(folder_.c_str(), W_OK | X_OK) == 0;
}

std::filesystem::path disk_cache::path_of(kind what, std::string_view key) const {
    return folder_ / cache_checksum(key).append(what == kind::kernel ? cache_kernel_extension
                                                                     : cache_bandwidth_extension);
}

/// Removes the least recently used kernels, and drafts that a killed process left. The folder may
/// be any that the user named, so no other file is touched.
void disk_cache::trim() const {
    struct kernel_file {
        std::filesystem::file_time_type used;
        std::uintmax_t bytes;
        std::filesystem::path path;
    };
    std::vector<kernel_file> files;
    std::uintmax_t total = 0;
    const auto stale = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);

    std::error_code failure;
    for (std::filesystem::directory_iterator at(folder_, failure), end; !failure && at != end;
         at.increment(failure)) {
        const std::string name = at->path().filename().string();
        const bool is_draft = name.starts_with(cache_draft_prefix);
        if (!is_draft && !name.ends_with(cache_kernel_extension)) continue;

        std::error_code gone;
        const auto used = at->last_write_time(gone);
        const std::uintmax_t bytes = gone ? 0 : at->file_size(gone);
        if (gone) continue;
        if (!is_draft) {
            files.push_back({used, bytes, at->path()});
            total += bytes;
        } else if (used < stale) {
            std::filesystem::remove(at->path(), gone);
        }
    }

    std::ranges::sort(files, {}, &kernel_file::used);
    for (const kernel_file& file : files) {
        if (total <= max_bytes_) break;
        std::filesystem::remove(file.path, failure);
        total -= file.bytes;
    }
}

std::string cache_identity(const device_info& info) {
    return fmt::format("{}\n{}\n{}\n{}\n{}\n", info.platform_name, info.platform_version,
                       info.vendor, info.name, info.driver_version);
}

}  // namespace sinter::detail
