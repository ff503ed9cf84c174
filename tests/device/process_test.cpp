// What only a whole process shows. The test program starts itself again with a role to play.

#include "fixtures.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace sinter::detail::device_testing {
namespace {

constexpr const char* role_variable = "SINTER_TEST_ROLE";
constexpr const char* folder_variable = "SINTER_TEST_ROLE_CACHE";

/// Constructed before the runtime starts, and so destroyed after it has stopped.
std::optional<rig> global_rig;
buffer global_buffer;

[[noreturn]] void play(std::string_view role) {
    rig& on = global_rig.emplace();
    global_buffer = on.make({1, 2});
    on.add(global_buffer, 3);
    if (role == "launch and vanish") std::_Exit(0);
    if (role == "launch and exit") std::exit(0);
    if (role == "launch and exit from a thread") std::thread([] { std::exit(0); }).join();

    const bool right = on.read(global_buffer) == bytes{4, 5};
    std::exit(right && (role != "compute without a build" || on.counts.builds == 0) ? 0 : 1);
}

class role_player : public testing::Environment {
    void SetUp() override {
        const char* const role = std::getenv(role_variable);
        const char* const folder = std::getenv(folder_variable);
        if (role == nullptr || folder == nullptr) return;
        setenv("SINTER_CACHE_DIR", folder, 1);
        play(role);
    }
};

[[maybe_unused]] const auto* const player = testing::AddGlobalTestEnvironment(new role_player);

pid_t start(const char* role, const std::filesystem::path& cache) {
    const scoped_variable part(role_variable, role);
    const scoped_variable folder(folder_variable, cache.string());
    std::string program = std::filesystem::read_symlink("/proc/self/exe");
    const std::array<char*, 2> arguments = {program.data(), nullptr};
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    posix_spawn_file_actions_addopen(&silence, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    const int failure =
        posix_spawn(&child, program.c_str(), &silence, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&silence);
    if (failure != 0) throw std::runtime_error("cannot start " + program);
    return child;
}

int status_of(pid_t child) {
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

TEST(process, an_entry_is_stored_however_soon_the_process_ends) {
    const temporary_cache cache;
    EXPECT_EQ(status_of(start("launch and vanish", cache.path())), 0);
    EXPECT_EQ(status_of(start("compute without a build", cache.path())), 0);
}

TEST(process, exit_with_work_in_flight_and_global_buffers_is_safe) {
    const temporary_cache cache;
    // With no cache to write, even a first launch is still in flight, compiling.
    for (const std::filesystem::path& folder : {std::filesystem::path("/dev/null"), cache.path()}) {
        const scoped_variable no_runtime_cache("POCL_KERNEL_CACHE",
                                               folder == cache.path() ? "1" : "0");
        EXPECT_EQ(status_of(start("launch and exit", folder)), 0);
        EXPECT_EQ(status_of(start("launch and exit from a thread", folder)), 0);
    }
}

TEST(process, Slow_sixteen_share_a_cold_cache) {
    const temporary_cache cache;
    std::array<pid_t, 16> children{};
    for (pid_t& child : children) child = start("compute", cache.path());
    for (const pid_t child : children) EXPECT_EQ(status_of(child), 0);
    EXPECT_EQ(cache.files().size(), 1U);
    EXPECT_EQ(status_of(start("compute without a build", cache.path())), 0);
}

}  // namespace
}  // namespace sinter::detail::device_testing
