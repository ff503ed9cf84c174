#pragma once

// Single elements of arrays and expressions, from the host.

#include <sinter/base/element_value.hpp>
#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/term.hpp>

namespace sinter::detail {

/// An element of an array, or a member of one.
struct element_place {
    storage_handle data;
    std::int64_t position = 0;
    element_type type{};
    std::size_t offset = 0;

    /// Takes the value, and tells whether it may come from a fault. See `accept_element`.
    bool peek(void* host) const;
    void write(const void* host) const;
};

/// For an expression of one element: where it lies. There is no data if it must be computed.
element_place locate_element(const term& element);
element_value read_element(const term& element);

}  // namespace sinter::detail
