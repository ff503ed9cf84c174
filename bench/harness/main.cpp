// Each peer is a program of its own, so that none can crash or disturb another. run.py calls it as
//
//   list                            its rows
//   device                          the device that SINTER_DEVICES selects
//   time|check <row>=<size>...      runs rows
//
// and reads one JSON object a line.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>
#include <string_view>

#include "harness/device.hpp"
#include "harness/measure.hpp"
#include "harness/row.hpp"

namespace bench {
namespace {

std::string quoted(std::string_view text) {
    std::string result = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        const bool plain = code >= ' ' && letter != '"' && letter != '\\';
        result += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", code);
    }
    return result + '"';
}

void print_rows() {
    for (const row& each : rows()) {
        fmt::print(R"({{"row": {}, "description": {}, "gpu": {}, "cpu": {}, "bytes": {}}})"
                   "\n",
                   quoted(each.name), quoted(each.description), each.size.gpu, each.size.cpu,
                   each.bytes_per_element);
    }
}

void print_device() {
    const sinter::device device = chosen_device();
    fmt::print(R"({{"name": {}, "platform": {}, "selector": {}, "kind": "{}", "units": {}}})"
               "\n",
               quoted(device.name()), quoted(device.platform()), quoted(device.selector()),
               device.is_gpu() ? "gpu" : "cpu", device.compute_units());
}

void run_row(const std::string& request) {
    const std::size_t equals = request.find('=');
    const std::string name = request.substr(0, equals);
    std::string members;
    try {
        const auto found = std::ranges::find(rows(), name, &row::name);
        if (found == rows().end()) throw skipped{"no such row"};
        for (const auto& [key, value] : found->run(std::stoull(request.substr(equals + 1)))) {
            members += fmt::format(", {}: {}", quoted(key), value);
        }
    } catch (const skipped& cause) {
        members = ", \"skipped\": " + quoted(cause.reason);
    } catch (const std::exception& cause) {
        members = ", \"failed\": " + quoted(cause.what());
    }
    fmt::print("{{\"row\": {}{}}}\n", quoted(name), members);
    std::fflush(stdout);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
    const std::string_view command = argc > 1 ? argv[1] : "list";
    if (command == "list") bench::print_rows();
    if (command == "device") bench::print_device();
    if (command == "check") bench::skip_timing();
    for (int i = 2; i < argc; ++i) bench::run_row(argv[i]);
} catch (const std::exception& cause) {
    fmt::print(stderr, "{}\n", cause.what());
    return 1;
}
