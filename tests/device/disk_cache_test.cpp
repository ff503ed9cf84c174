#include "fixtures.hpp"

#include <sinter/device/impl/disk_cache.hpp>

#include <chrono>
#include <fstream>
#include <functional>

namespace sinter::detail::device_testing {
namespace {

namespace fs = std::filesystem;
constexpr auto kernel_entry = disk_cache::kind::kernel;
constexpr auto bandwidth_entry = disk_cache::kind::bandwidth;

enum class origin : std::uint8_t { source, disk };

/// Runs a kernel in a new OpenCL context, and tells where its program came from.
origin run_afresh(const device& target = test_device()) {
    rig on(target);
    const buffer memory = on.make({1, 2});
    on.add(memory, 3);
    EXPECT_EQ(on.read(memory), (bytes{4, 5}));
    EXPECT_EQ(on.counts.builds + on.counts.disk_hits, 1U);
    return on.counts.builds == 1 ? origin::source : origin::disk;
}

void flip_bit(const fs::path& file, std::uintmax_t at) {
    std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
    const int old = stream.seekg(static_cast<std::streamoff>(at)).get();
    stream.seekp(static_cast<std::streamoff>(at)).put(static_cast<char>(old ^ 4));
}

void age(const fs::path& file, int hours) {
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(hours));
}

TEST(disk_cache, a_damaged_entry_is_rebuilt_and_repaired) {
    const temporary_cache cache;
    ASSERT_EQ(run_afresh(), origin::source);
    ASSERT_EQ(run_afresh(), origin::disk);
    const fs::path entry = cache.files().at(0);
    const std::vector<std::function<void()>> damages = {
        [&] { fs::resize_file(entry, 0); },
        [&] { fs::resize_file(entry, fs::file_size(entry) / 2); },
        [&] { flip_bit(entry, fs::file_size(entry) * 3 / 4); },
    };
    for (const auto& damage : damages) {
        damage();
        EXPECT_EQ(run_afresh(), origin::source);
        EXPECT_EQ(run_afresh(), origin::disk);
    }
    EXPECT_EQ(cache.files().size(), 1U);
}

TEST(disk_cache, another_driver_version_misses) {
    const temporary_cache cache;
    run_afresh();
    EXPECT_EQ(run_afresh(changed_device([](device_info& info) { info.driver_version += "+1"; })),
              origin::source);
    EXPECT_EQ(run_afresh(), origin::disk);
}

TEST(disk_cache, a_read_only_folder_is_still_read) {
    const temporary_cache cache;
    run_afresh();
    fs::permissions(cache.path(), fs::perms::owner_write, fs::perm_options::remove);
    EXPECT_EQ(run_afresh(), origin::disk);
    EXPECT_EQ(run_afresh(changed_device([](device_info& info) { info.name += " II"; })),
              origin::source);
    fs::permissions(cache.path(), fs::perms::owner_all);
}

TEST(disk_cache, kernels_run_with_no_usable_folder) {
    const temporary_cache cache;
    std::ofstream(cache.path() / "file") << "not a folder";
    const scoped_variable home("HOME", std::nullopt);
    const scoped_variable caches("XDG_CACHE_HOME", std::nullopt);
    for (const fs::path& folder :
         {fs::path(), cache.path() / "file", cache.path() / "file/below"}) {
        const scoped_variable chosen("SINTER_CACHE_DIR", folder.string());
        EXPECT_EQ(run_afresh(), origin::source) << folder;
    }
}

TEST(disk_cache, the_folder_follows_the_environment) {
    const temporary_cache cache;
    const scoped_variable home("HOME", "/home/someone");
    const scoped_variable caches("XDG_CACHE_HOME", "/caches");
    EXPECT_EQ(disk_cache::from_environment().folder(), cache.path());
    const scoped_variable not_chosen("SINTER_CACHE_DIR", std::nullopt);
    EXPECT_EQ(disk_cache::from_environment().folder(), "/caches/sinter");
    const scoped_variable no_caches("XDG_CACHE_HOME", "");
    EXPECT_EQ(disk_cache::from_environment().folder(), "/home/someone/.cache/sinter");
    const scoped_variable no_home("HOME", std::nullopt);
    EXPECT_EQ(disk_cache::from_environment().folder(), "");
}

TEST(disk_cache, every_flipped_bit_is_a_miss) {
    const temporary_cache folder;
    const disk_cache cache(folder.path());
    cache.store(kernel_entry, "key", "value");
    EXPECT_EQ(cache.load(kernel_entry, "key"), "value");
    EXPECT_EQ(cache.load(kernel_entry, "keyv"), std::nullopt);
    const fs::path entry = folder.files().at(0);
    const std::uintmax_t size = fs::file_size(entry);
    for (std::uintmax_t at = 0; at < size; ++at) {
        flip_bit(entry, at);
        ASSERT_EQ(cache.load(kernel_entry, "key"), std::nullopt) << at;
        cache.store(kernel_entry, "key", "value");
    }
}

TEST(disk_cache, entries_are_private) {
    const temporary_cache parent;
    const disk_cache cache(parent.path() / "a/b/");
    cache.store(kernel_entry, "key", "value");
    const fs::path entry = fs::directory_iterator(cache.folder())->path();
    EXPECT_EQ(fs::status(cache.folder()).permissions(), fs::perms::owner_all);
    EXPECT_EQ(fs::status(entry).permissions(), fs::perms::owner_read | fs::perms::owner_write);

    fs::permissions(entry, fs::perms::others_write, fs::perm_options::add);
    EXPECT_EQ(cache.load(kernel_entry, "key"), std::nullopt);
}

TEST(disk_cache, the_first_bandwidth_stored_stays) {
    const temporary_cache folder;
    const disk_cache cache(folder.path());
    cache.store(bandwidth_entry, "key", "1");
    cache.store(bandwidth_entry, "key", "2");
    EXPECT_EQ(cache.load(bandwidth_entry, "key"), "1");
    EXPECT_EQ(folder.files().size(), 1U);
}

TEST(disk_cache, the_cap_evicts_only_the_least_recently_used_kernels) {
    const temporary_cache folder;
    const disk_cache cache(folder.path(), 3500);
    const std::string value(1000, 'x');
    std::ofstream(folder.path() / "notes.txt") << std::string(9000, 'y');
    std::ofstream(folder.path() / "sinter-draft-killed") << value;
    cache.store(bandwidth_entry, "device", "1");
    for (const char* key : {"a", "b", "c"}) {
        cache.store(kernel_entry, key, value);
        for (const fs::path& file : folder.files()) age(file, 2);
    }
    ASSERT_TRUE(cache.load(kernel_entry, "a"));
    cache.store(kernel_entry, "d", value);
    cache.store(kernel_entry, "too large", std::string(4000, 'x'));

    for (const char* key : {"a", "c", "d"}) EXPECT_TRUE(cache.load(kernel_entry, key)) << key;
    for (const char* key : {"b", "too large"}) EXPECT_FALSE(cache.load(kernel_entry, key)) << key;
    EXPECT_TRUE(cache.load(bandwidth_entry, "device"));
    EXPECT_TRUE(fs::exists(folder.path() / "notes.txt"));
    EXPECT_FALSE(fs::exists(folder.path() / "sinter-draft-killed"));
}

}  // namespace
}  // namespace sinter::detail::device_testing
