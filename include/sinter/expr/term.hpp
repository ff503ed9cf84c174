#pragma once

#include <array>
#include <cstdint>

#include <sinter/base/element_value.hpp>
#include <sinter/base/number.hpp>
#include <sinter/graph/operation.hpp>

namespace sinter::detail {

/// In the comments: what the payload is.
enum class term_kind : std::uint8_t {
    operation,     ///< None. Applies `code` to the operands, by its type rule.
    member,        ///< None. The detail is its offset in bytes.
    bit_cast,      ///< None.
    list,          ///< None. An item, and the rest of the list if there is more.
    compose,       ///< None. A record from a list of its parts.
    call,          ///< None. The detail is a user's function, and the operand a list.
    cast,          ///< None.
    array,         ///< A `storage_handle`, which is null for an array that has no shape yet.
    host_value,    ///< A `host_value`.
    host_record,   ///< A `host_record`.
    device_value,  ///< A `scalar_node` that has an element.
    zeros,         ///< None. Zero bytes, as a constant.
    position,      ///< None. It has no shape of its own.
    random,        ///< A `random_stream`. It has no shape of its own.
    parameter,     ///< Its number, as a `std::uint16_t`. It stands in a reduction's operator.
    coordinate,    ///< Its axis, as an `int`. It has no shape of its own.

    // These change how their first operand is indexed. Each payload begins with a `shape_change`.
    sized,    ///< The operand is broadcast.
    reshape,  ///< The operand keeps its row-major order.
    remap,    ///< An `index_map`. The second operand is the value beyond a constant edge.
    stencil,  ///< A `stencil_map`. Likewise.
    gather,   ///< A `gather_map`. The second operand is the indices.
    product,  ///< A `product_map`. A sparse matrix times the operand.
    table,    ///< The whole operand, for a user's function to index.
    fold,     ///< A `fold_map`. A user's operator and its initial value follow.
};

/// An expression with its C++ types erased. Templates go no further than to write these on the
/// stack; payloads point into the expression, which outlives the statement.
struct term {
    term_kind kind{};
    element_type type{};
    op code{};
    std::uint8_t rank = 0;
    std::uint32_t detail = 0;
    std::array<const term*, 3> operands{};
    const void* payload = nullptr;

    template <class Payload>
    const Payload& get() const {
        return *static_cast<const Payload*>(payload);
    }
};

/// A number that no other call returns. Copies of an expression keep theirs, so that what one
/// capture brought in is one node, and equal values from two captures are two.
std::uint64_t next_capture();

struct host_value {
    number value;
    std::uint64_t capture = next_capture();
    bool is_constant = false;  ///< It goes into the source.
};

struct host_record {
    element_value value;
    std::uint64_t capture = next_capture();
};

struct random_stream {
    std::uint64_t seed = 0;
    std::uint64_t stream = 0;
    bool is_paired = false;  ///< Positions 2k and 2k + 1 share the value of position k.
    std::uint64_t capture = next_capture();
};

}  // namespace sinter::detail
