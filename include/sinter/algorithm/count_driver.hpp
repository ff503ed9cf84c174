#pragma once

#include <cstdint>

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/term.hpp>

namespace sinter::detail {

/// How often each of `bins` numbers occurs in an `int32_t` expression. Others are left out.
storage_handle count_bins(const term& numbers, std::int64_t bins);

}  // namespace sinter::detail
