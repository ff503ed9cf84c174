#pragma once

#include <optional>

#include <sinter/expr/scalar_node.hpp>
#include <sinter/graph/reduction_kind.hpp>

namespace sinter::detail {

/// What to reduce with. Only a `custom` reduction has the two terms.
struct reducer_terms {
    reduction_kind kind{};
    const term* combine = nullptr;
    const term* initial = nullptr;
};

/// Records a reduction of every element. An empty expression gives `if_empty`, or without that
/// throws a `shape_error` that shows `name`.
scalar_handle reduce_all(const char* name, const term& value, const reducer_terms& with,
                         std::optional<number> if_empty);

}  // namespace sinter::detail
