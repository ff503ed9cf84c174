#pragma once

#include <string>
#include <vector>

#include <sinter/graph/operation.hpp>

#include "support/values.hpp"

// What each operation must give, on the host. The model takes only the op codes from the library:
// its types come from the compiler's own conversions, and its values from 128-bit integers and the
// C library in `long double`.

namespace sinter_test {

using detail::op;
using types = std::vector<element_type>;

/// Every row of the table of operations that takes plain numbers.
std::vector<op> all_operations();
std::string name_of(op code);
std::size_t arity_of(op code);

namespace model {

/// The groups of operations that share a type rule.
enum class family {
    arithmetic,
    integer_operator,
    shift,
    comparison,
    logical,
    selection,
    ordering,
    math,
    classification,
    scaling,
    integer_function,
};

family family_of(op code);

bool accepts(op code, const types& operands);
element_type result_type(op code, const types& operands);

/// `static_cast`, except that floating to integer saturates and takes NaN to 0.
number cast(number value, element_type type);

/// The result, rounded to nearest. An integer division by zero gives 0.
number apply(op code, const numbers& operands);

/// Whether the operation divides by zero, or uses the value of an operand that has faulted.
bool faults(op code, const numbers& operands, const std::vector<bool>& faulted);

/// Whether `got` is as near to the result as OpenCL requires, or is one of the results between
/// which it may choose. Only some devices round a `float` division and `sqrt` correctly.
bool allows(op code, const numbers& operands, number got, bool rounds_divide_and_sqrt);

/// What OpenCL allows a floating result to be off by. 0 means correctly rounded.
double ulp_bound(op code);

/// A <cmath> or OpenCL function of operands that have already been converted to `type`.
long double math(op code, element_type type, long double a, long double b, long double c);

/// The distance in units in the last place. A wrong NaN, or sign of zero, is infinitely far.
long double ulp_error(number got, long double exact);

}  // namespace model
}  // namespace sinter_test
