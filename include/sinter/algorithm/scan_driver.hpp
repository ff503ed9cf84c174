#pragma once

// Where the templates of scans and selections hand over to compiled code.

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/term.hpp>

namespace sinter::detail {

/// codegen/skeleton/scan.hpp says what each means. Those that are not used are null.
struct scan_terms {
    const term* values = nullptr;
    const term* flags = nullptr;
    const term* kept = nullptr;
    const term* initial = nullptr;
    const term* operation = nullptr;
};

struct scan_results {
    storage_handle totals;
    storage_handle kept;
};

/// If something is kept, the results are vectors and the host waits for their size. Otherwise the
/// totals have the shape of the terms.
scan_results run_scan(const scan_terms& terms);

}  // namespace sinter::detail
