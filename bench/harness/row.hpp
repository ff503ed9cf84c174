#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

namespace bench {

/// What a row measured, by name: "us" for microseconds a call, and any others.
using figures = std::map<std::string, double>;

/// A row's size on each kind of device. Zero leaves the row out there.
struct sizes {
    std::size_t gpu;
    std::size_t cpu;
};

constexpr sizes everywhere(std::size_t size) { return {size, size}; }

/// Well beyond the caches.
inline constexpr sizes large{.gpu = 1U << 27, .cpu = 1U << 25};

/// One line of the table, as one peer runs it.
struct row {
    std::string name;
    std::string description;
    sizes size;
    double bytes_per_element;  ///< Read and written in device memory; 0 shows no bandwidth.
    std::function<figures(std::size_t size)> run;  ///< Empty if this peer sits the row out.
};

/// Thrown by a row that this machine cannot run.
struct skipped {
    std::string reason;
};

/// This program's rows.
inline std::vector<row>& rows() {
    static std::vector<row> all;
    return all;
}

/// Constructing one adds its rows to the program.
struct workload {
    workload(std::initializer_list<row> added) {
        for (const row& each : added) {
            if (each.run) rows().push_back(each);
        }
    }
};

}  // namespace bench
