#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <sinter/base/number.hpp>

namespace sinter::detail {

/// The type of a value in a kernel. A `bool` is an `int` with all bits set or none, at every width.
struct lane_type {
    element_type element{};
    std::size_t lanes = 1;

    std::string name() const;
    lane_type scalar() const { return {element, 1}; }
    lane_type with(element_type other) const { return {other, lanes}; }

    /// How it lies in memory and in arguments, where a `bool` is a byte and records are bytes.
    lane_type stored() const;
};

using substitutions = std::initializer_list<std::pair<std::string_view, std::string>>;

/// Replaces each `{name}` that is given, and leaves all other braces, which belong to OpenCL C.
std::string fill(std::string_view text, substitutions values);

/// Fills in {T} the type, {S} its scalar, {U} its unsigned twin, {M} the type of its comparison,
/// {L} `ulong` at its width and {W} that width. `{each f(v.s#)}` is a list with one item a lane.
std::string fill(std::string_view text, lane_type type);

/// An exact literal, whatever the locale.
std::string literal(number value);

/// The suffix that picks one lane of a vector.
std::string lane_suffix(std::size_t lane);

/// (int4)(0, 1, 2, 3)
std::string lane_numbers(lane_type type);

/// A user's name in kernels: it differs with the thing named, and from every generated name.
std::string unique_name(std::string_view name, const std::string& identity);

/// Lines of OpenCL C, indented by their braces.
class code_block {
public:
    void add(std::string_view lines);
    void add(std::string_view lines, substitutions values) { add(fill(lines, values)); }
    const std::string& text() const { return text_; }

private:
    std::string text_;
    std::size_t depth_ = 1;
};

}  // namespace sinter::detail
