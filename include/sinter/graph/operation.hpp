#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sinter/base/element.hpp>
#include <sinter/graph/operation_table.hpp>

namespace sinter::detail {

/// What a node does. In the comments, operands in braces are other nodes. `origin` is the node's
/// place on the tape, where its run-time value lies.
enum class op : std::uint8_t {
#define SINTER_OP_CODE(name, ...) name,
    SINTER_OPERATIONS(SINTER_OP_CODE)
#undef SINTER_OP_CODE

        cast,  ///< {value}
    bit_cast,  ///< {value}
    widen,     ///< {the bits of a half}. Its value, as a `float`.
    narrow,    ///< {float}. The bits of the nearest half.
    after,     ///< {value, other}. The value, but with the faults of both.
    argument,  ///< origin. A host value, passed at launch.
    constant,  ///< Its bits. Never a user's value, which is always an argument.

    // Records. After parsing, bundles hold plain values only, and members are plain.
    bundle,   ///< {value, bundle or none}. A record, as a list of its components.
    member,   ///< {record}. The detail is its offset in bytes.
    replace,  ///< {record, member}. The record with that member at the offset in the detail.

    call,  ///< {tuple of arguments, guard or none} and a user's function. Unguarded lanes give 0.
    call_fault,  ///< {call}. Whether it indexed a table badly.
    table,       ///< {size}. The index of an access that a user's function reads anywhere.

    // Indices. These have the space's type, and never overflow.
    position,        ///< The row-major position in the statement's space.
    row,             ///< The position, divided by the last extent.
    column,          ///< The last coordinate.
    loop,            ///< {count} origin. The step of a fold; the detail is its `loop_kind`.
    index_add,       ///< {index, index}
    index_multiply,  ///< {index, argument}
    quotient,        ///< {index, factor, shift}. On the tape its value is the divisor.
    rest,            ///< {index, its quotient, divisor}
    edge,            ///< {index, extent}. The detail is its `edge_rule`.
    bounded,  ///< {value}. On the tape its value is the least and the greatest that it can be.
    slot,     ///< {step, position}. Its place in a resident array of a sparse matrix.
    checked,  ///< {unsigned value, extent}. A fault, and 0, unless it is the smaller.

    random,     ///< {position, seed, stream}. Random bits; the detail is 1 if pairs share them.
    fold,       ///< {value, reducer}, over the whole space; or {visit, reducer, loop}.
    visit,      ///< {value or tuple, position or none, guard or none}. What one step takes in.
    tuple,      ///< {value, tuple or none}. The total of an earlier fold, or a call's arguments.
    total,      ///< {fold}. One value of its total, before it is finished; the detail says which.
    reducer,    ///< {a user's operator, initial value}, or neither. The detail is its kind.
    parameter,  ///< Of a fragment. The detail is its number.

    space,         ///< origin. The shape that a statement runs over; its type is that of indices.
    array,         ///< origin. One storage; the detail holds its `array_flags`.
    dense_access,  ///< {array} origin. The array has the space's size and is met in order.
    access,        ///< {array, index or none} origin. The origin's value is added to the index.

    load,       ///< {access}
    store,      ///< {access, value, guard or none}. The detail is its `store_mode`.
    statement,  ///< {space}. Ends a statement, which holds the stores since the last one.
};

/// How an operation's operands are converted, and what it gives.
enum class type_rule : std::uint8_t {
    arithmetic,      ///< The usual arithmetic conversions.
    integer,         ///< The same, for integers only.
    shift,           ///< The promoted type of the left operand.
    comparison,      ///< Arithmetic operands, and `bool`.
    logical,         ///< All `bool`.
    selection,       ///< As `?:`.
    ordering,        ///< The common type, not promoted.
    floating,        ///< As <cmath>: integers count as `double`.
    classification,  ///< Floating operands, and `bool`.
    scaling,         ///< A floating value and an `int`.
    exponent,        ///< A floating operand, and `int`.
    rounding,        ///< A floating operand, and `int64_t`.
    bits,            ///< The common integer type, not promoted.
    shifted_bits,    ///< The integer type of the left operand, not promoted.
    distance,        ///< As `bits`, giving the unsigned twin.
    counting,        ///< As `bits`, giving `int`.
};

struct operation_info {
    std::string_view name;
    std::size_t arity;
    type_rule rule;
    std::string_view floating_spelling;
    std::string_view integer_spelling;
};

inline constexpr auto operation_table = std::to_array<operation_info>({
#define SINTER_OP_INFO(name, arity, rule, floating, integer, ...) \
    {#name, arity, type_rule::rule, floating, integer},
    SINTER_OPERATIONS(SINTER_OP_INFO)
#undef SINTER_OP_INFO
});

constexpr bool is_elementwise(op code) { return code < op::cast; }

constexpr const operation_info& info_of(op code) {
    return operation_table[static_cast<std::size_t>(code)];
}

constexpr bool needs_integers(type_rule rule) {
    return rule == type_rule::integer || rule == type_rule::shift || rule >= type_rule::bits;
}

constexpr bool computes_in_floating(type_rule rule) {
    return rule >= type_rule::floating && rule <= type_rule::rounding;
}

using operand_types = std::array<element_type, 3>;

/// The operands are converted to `operands`, the node has the type `computed`, and that is
/// converted to `result`.
struct operation_types {
    operand_types operands;
    element_type computed;
    element_type result;
};

constexpr operation_types plain_types_of(op code, operand_types given) {
    using enum element_type;
    const auto as_floating = [](element_type type) { return is_floating(type) ? type : float64; };
    // `bool` is a mask in kernels, so it is ordered and counted as a byte.
    const auto as_number = [](element_type type) { return type == boolean ? uint8 : type; };
    const auto all = [](element_type type, element_type computed, element_type result) {
        return operation_types{{type, type, type}, computed, result};
    };
    const auto closed = [&](element_type type) { return all(type, type, type); };
    const element_type common = common_type(common_type(given[0], given[1]), given[2]);
    const element_type real = common_type(common_type(as_floating(given[0]), as_floating(given[1])),
                                          as_floating(given[2]));

    switch (info_of(code).rule) {
        case type_rule::arithmetic:
        case type_rule::integer: return closed(promoted(common));
        case type_rule::shift: return closed(promoted(given[0]));
        case type_rule::comparison: return all(promoted(common), boolean, boolean);
        case type_rule::logical: return closed(boolean);
        case type_rule::selection: {
            const element_type type = common_type(given[1], given[2]);
            return {{boolean, type, type}, type, type};
        }
        case type_rule::ordering: return all(as_number(common), as_number(common), common);
        case type_rule::floating: return closed(real);
        case type_rule::classification: return all(real, boolean, boolean);
        case type_rule::scaling: {
            const element_type type = as_floating(given[0]);
            return {{type, int32, type}, type, type};
        }
        case type_rule::exponent: return all(real, int32, int32);
        case type_rule::rounding: return all(real, real, int64);
        case type_rule::bits: return closed(as_number(common));
        case type_rule::shifted_bits: return closed(as_number(given[0]));
        case type_rule::distance: {
            const element_type twin = integer_type(size_of(common), false);
            return all(as_number(common), twin, twin);
        }
        case type_rule::counting: break;
    }
    return all(as_number(common), as_number(common), int32);
}

/// The operand that is no real number, if there is one. The result takes its form.
constexpr element_type form_among(operand_types given) {
    return !is_real(given[1]) ? given[1] : !is_real(given[2]) ? given[2] : given[0];
}

/// The type rules, shared by the templates and by run-time code. Unused operands repeat the first.
/// Records follow the rule of their lanes, and a real operand beside one stays real.
constexpr operation_types types_of(op code, operand_types given) {
    if (is_plain(given[0]) && is_plain(given[1]) && is_plain(given[2]))
        return plain_types_of(code, given);
    const element_type form = form_among(given);
    operation_types types =
        plain_types_of(code, {scalar_of(given[0]), scalar_of(given[1]), scalar_of(given[2])});
    for (std::size_t k = code == op::where ? 1 : 0; k != given.size(); ++k)
        types.operands[k] = with_scalar(code == op::where ? form : given[k], types.operands[k]);
    const bool is_one_number = types.result == element_type::boolean || code == op::arg ||
                               code == op::abs2 || code == op::length || code == op::inner ||
                               (code == op::abs && is_complex(form));
    if (is_one_number) return types;
    return {types.operands, with_scalar(form, types.computed), with_scalar(form, types.result)};
}

constexpr bool is_defined_for_complex(op code) {
    using enum op;
    for (const op known :
         {negate, add,  subtract, multiply, divide, abs,   conj,  proj,  arg,   abs2,
          exp,    log,  log10,    sqrt,     pow,    sin,   cos,   tan,   sinh,  cosh,
          tanh,   asin, acos,     atan,     asinh,  acosh, atanh, isnan, isinf, isfinite})
        if (code == known) return true;
    return false;
}

/// Whether an operation takes operands of those forms.
constexpr bool is_defined_for(op code, operand_types given) {
    const element_type form = form_among(given);
    if (code == op::where) {
        return is_real(given[0]) && converts(given[1], form) && converts(given[2], form);
    }
    if (!converts(given[0], form) || !converts(given[1], form) || !converts(given[2], form))
        return false;
    if (is_real(form)) return code < op::conj;
    if (code == op::equal || code == op::not_equal) return true;
    if (!is_vec(form)) return is_complex(form) && is_defined_for_complex(code);
    if (code == op::cross) return lanes_of(form) == 3 || lanes_of(form) == 4;
    const type_rule rule = info_of(code).rule;
    return (code < op::conj || code >= op::abs2) && rule != type_rule::comparison &&
           rule != type_rule::logical && rule != type_rule::classification;
}

}  // namespace sinter::detail
