#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <sinter/base/number.hpp>

// Host values whose type is known only at run time, so that one test can cover every type without
// instantiating anything.

namespace sinter_test {

namespace sn = sinter;
namespace detail = sinter::detail;
using detail::element_type;
using detail::number;

using numbers = std::vector<number>;
using random_engine = std::mt19937_64;

inline constexpr std::array all_types{
    element_type::boolean, element_type::int8,    element_type::uint8,  element_type::int16,
    element_type::uint16,  element_type::int32,   element_type::uint32, element_type::int64,
    element_type::uint64,  element_type::float32, element_type::float64};

/// Exact for every element type.
long double real_of(number value);

/// "uint8_t{200}"
std::string describe(number value);

/// The same type and bits, except that all NaNs are alike.
bool same(number a, number b);

/// Zeros, ones, limits, shift counts and, for floating types, NaN, infinities, a subnormal and
/// values round the limits of the integer types.
numbers edge_values(element_type type);

/// A mix of small values, edge values and arbitrary bits.
number random_value(element_type type, random_engine& random);
numbers random_values(element_type type, std::size_t count, random_engine& random);

/// The standard distributions differ between libraries, which would make seeds useless.
inline std::size_t random_below(std::size_t end, random_engine& random) { return random() % end; }

template <class Range>
auto random_choice(const Range& choices, random_engine& random) {
    return choices[random_below(std::size(choices), random)];
}

/// Columns whose rows are all the combinations of one value from each list.
std::vector<numbers> combinations(const std::vector<numbers>& lists);

template <class T>
numbers numbers_of(const std::vector<T>& values) {
    numbers result;
    for (const T value : values) result.push_back(number::of(value));
    return result;
}

/// Compares every element with `same`, and reports the first few that differ.
testing::AssertionResult same_elements(const numbers& got, const numbers& expected);

}  // namespace sinter_test

namespace sinter::detail {

void PrintTo(element_type type, std::ostream* out);
void PrintTo(const number& value, std::ostream* out);

}  // namespace sinter::detail
