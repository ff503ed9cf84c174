#pragma once

#include <span>
#include <string>

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/term.hpp>

// Where the templates hand over to compiled code.

namespace sinter::detail {

struct assignment {
    const term* target = nullptr;
    const term* value = nullptr;
};

/// One statement: every value is read before any target is written. All is checked first.
void assign(std::span<const assignment> outputs);
void assign(const storage_handle& target, const term& value);

/// A new array for an expression, which must have a shape of that rank. It lives on `wanted`, else
/// with the expression's arrays, else on the default context.
storage_handle make_storage_for(const term& value, element_type type, std::size_t rank,
                                const context* wanted);

/// The same, with the values assigned.
storage_handle evaluate(const term& value, element_type type, std::size_t rank,
                        const context* wanted);

extents shape_of(const term& value);
/// Whether it holds an array or a reduction's result.
bool is_on_device(const term& value);

/// That of its arrays, else the default one.
context context_for(const term& value);

std::string explain(const term& value);

/// The assignments of one array to another of its type and shape. The target keeps its context,
/// and whatever refers to it sees the new values.
void copy_assign(const storage_handle& target, const storage_handle& source);
void move_assign(storage_handle& target, storage_handle& source);

storage_handle make_copy(const context& owner, const storage_handle& source);

}  // namespace sinter::detail
