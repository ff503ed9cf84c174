#pragma once

// Scans, sorts and histograms are *skeletons*: kernels written by hand, in codegen/skeleton/. What
// they work on is generated, as functions that come before their text:
//
// - OPERANDS, operands: the first parameters of the kernel and of each function, and their names.
// - given.first, given.count: the positions of this part. The functions count from `given.first`.
// - index_t, LANES, PTX: the type of positions, the width of a read, whether inline PTX builds.
// - HAS_IN<k>, in<k>_t: whether there is an input k, and its type as it lies in memory.
// - read_lanes(operands, i, &lanes): fills `lanes_t`'s arrays in<k>[LANES]. `i` is a multiple of
//   LANES below the count. Lanes past the end hold anything.
// - read_element(operands, i, &element): fills `element_t`'s members in<k>.
// - store_in<k>(p, values, past_cache): writes LANES values to an aligned place.
// - HAS_OPERATION, operation(operands, a, b): a user's operator on two values of input 0.

#include <sinter/codegen/kernel_source.hpp>

namespace sinter::detail {

kernel_source generate_skeleton_inputs(const program& work, const statement& inputs,
                                       const policy& target);

}  // namespace sinter::detail
