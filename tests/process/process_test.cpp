// What only a whole process shows: its start, its exit, and what it leaves for the next one.

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <sinter/device/selector.hpp>
#include <string>

namespace {

namespace fs = std::filesystem;

/// Runs the programs of programs/ on as many parts as the parameter says.
class Process : public testing::TestWithParam<int> {
protected:
    void TearDown() override { fs::remove_all(caches_); }

    /// Returns 0 if the program did. Both kernel caches start each test empty.
    int run(const std::string& command) const {
        const std::string device = sinter::detail::default_devices().front().selector();
        std::string selector = device;
        for (int part = 1; part < GetParam(); ++part) selector += "," + device;

        const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path() / "process";
        const std::string line = "cd " + quoted(programs) + " && SINTER_DEVICES=" + selector +
                                 " SINTER_CACHE_DIR=" + quoted(caches_ / "sinter") +
                                 " POCL_CACHE_DIR=" + quoted(caches_ / "pocl") + " ./" + command;
        return std::system(line.c_str());
    }

    void empty_runtime_cache() const { fs::remove_all(caches_ / "pocl"); }

private:
    static std::string quoted(const fs::path& path) { return "'" + path.string() + "'"; }

    fs::path caches_ = fs::path(testing::TempDir()) / ("sinter-" + std::to_string(getpid()));
};

TEST_P(Process, GlobalVectorsExitCleanly) {
    EXPECT_EQ(run("global_vector"), 0) << "with cold caches";
    EXPECT_EQ(run("global_vector"), 0) << "with warm caches";
}

TEST_P(Process, ExitJustAfterALaunchIsClean) {
    EXPECT_EQ(run("exit_after_launch"), 0) << "with cold caches";
    EXPECT_EQ(run("exit_after_launch"), 0) << "with warm caches";
}

TEST_P(Process, ExitDuringTransfersIsClean) {
    EXPECT_EQ(run("exit_during_transfers"), 0);
    EXPECT_EQ(run("exit_during_transfers staged"), 0);
}

// A crash at exit is a race, which PoCL 3.1 loses about one time in six.
TEST_P(Process, SlowRepeatedExitsAreClean) {
    for (int attempt = 0; attempt < 12; ++attempt) {
        empty_runtime_cache();
        ASSERT_EQ(run("exit_after_launch"), 0) << "at attempt " << attempt;
    }
}

TEST_P(Process, PluginLoadsAndUnloads) { EXPECT_EQ(run("load_plugin ./libplugin.so"), 0); }

TEST_P(Process, SecondRunBuildsNoSource) {
    ASSERT_EQ(run("count_builds source"), 0);
    empty_runtime_cache();
    EXPECT_EQ(run("count_builds disk"), 0);
}

INSTANTIATE_TEST_SUITE_P(Parts, Process, testing::Values(1, 3), testing::PrintToStringParamName());

}  // namespace
