#include "harness/measure.hpp"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

namespace bench {
namespace {

constexpr int batches = 5;
constexpr double least_batch_seconds = 0.02;

bool timing = true;

struct median_reporter : benchmark::BenchmarkReporter {
    double median = 0;

    bool ReportContext(const Context&) override { return true; }
    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median") median = run.GetAdjustedRealTime();
        }
    }
};

double resident_mib() {
    double total_pages = 0;
    double resident_pages = 0;
    std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
    if (resident_pages == 0) throw skipped{"the system does not report resident memory"};
    return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

}  // namespace

void skip_timing() { timing = false; }

figures measure(const action& call, const action& check) {
    call();
    peer::wait();
    check();
    if (!timing) return {};

    const auto batch = [&](benchmark::State& state) {
        while (state.KeepRunningBatch(state.max_iterations)) {
            for (auto left = state.max_iterations; left > 0; --left) call();
            peer::wait();
        }
    };
    benchmark::ClearRegisteredBenchmarks();
    benchmark::RegisterBenchmark("row", batch)
        ->UseRealTime()
        ->Unit(benchmark::kMicrosecond)
        ->MinTime(least_batch_seconds)
        ->Repetitions(batches);
    median_reporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    return {{"us", reporter.median}};
}

figures memory_growth(const action& work) {
    const double before = resident_mib();
    double peak = before;
    {
        // Sampled, because the system's own high-water mark includes earlier rows.
        const std::jthread sampler([&](const std::stop_token& stop) {
            for (; !stop.stop_requested();
                 std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
                peak = std::max(peak, resident_mib());
            }
        });
        work();
    }
    return {{"growth_mib", std::max(peak, resident_mib()) - before}};
}

}  // namespace bench
