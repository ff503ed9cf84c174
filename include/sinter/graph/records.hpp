#pragma once

// Kernels compute with plain values only. An operation on complex numbers, short vectors, 16-bit
// floats or structs becomes operations on their components as a tape is parsed, so later passes and
// the emitter know records only where they are loaded, stored, folded or passed to a function.

#include <sinter/graph/symbol.hpp>

namespace sinter::detail {

/// Adds a node of a tape, whose children have been added already.
node_id add_in_components(graph& nodes, const node& added);

/// A plain value is its own one component.
symbols components_of(symbol value);
/// The record that the leading values make up.
symbol bundled(element_type type, const symbols& components);

/// `condition ? a : b`, for any one type.
symbol either(symbol condition, symbol a, symbol b);

/// An exact scaling, chosen lane by lane.
struct power_of_two {
    symbol factor;
    symbol inverse;
    symbol inverse_root;
    std::function<symbol(double)> of;  ///< The factor's exponent, times a number.
};

/// It brings the squares of the values, and their products with others so scaled, into range.
power_of_two scale_for_squares(const symbols& values);

/// The root of the sum of the squares. It overflows or underflows only if the result does.
symbol magnitude(const symbols& values);

}  // namespace sinter::detail
