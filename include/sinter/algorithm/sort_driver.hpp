#pragma once

// Where the templates of the sorts hand over to compiled code. All work along the last axis.

#include <span>

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/term.hpp>

namespace sinter::detail {

struct sort_order {
    bool is_descending = false;
    const term* comparator = nullptr;  ///< Over two parameters. There is then one key.
};

using term_list = std::span<const term* const>;

/// Sorts the first `key_count` of the targets, the earlier ones deciding, and moves the rest with
/// them.
void sort_targets(term_list targets, std::size_t key_count, const sort_order& order);

/// The positions along the axis that would sort the keys, as `int64_t`.
storage_handle sorting_positions(term_list keys, const sort_order& order);

}  // namespace sinter::detail
