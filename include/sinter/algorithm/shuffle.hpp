#pragma once

#include <sinter/algorithm/random.hpp>
#include <sinter/algorithm/sort.hpp>

// Every order is as likely as any other, but for ties among 64-bit random keys. Each call takes one
// stream, and the order depends only on that, the seed and the extent.

namespace sinter {

/// A new array with the slices along an axis in random order: as in NumPy, a matrix's rows.
template <shaped_operand Value>
array_for<Value> permutation(const Value& value, rng& random, axis<1> along = axis{0}) {
    const auto& tree = value.capture();
    const context devices = detail::context_for(detail::terms_of(tree).root());
    const auto keys = eval(devices, random.bits<std::uint64_t>(value.extent(along.list[0])));
    return take(value, argsort(keys), along);
}

/// The same in place, in an array or a view.
template <shaped_operand Target>
void shuffle(Target&& target, rng& random, axis<1> along = axis{0}) {
    static_assert(assignable<Target>,
                  "shuffle works in place; for a new array from an expression, use permutation");
    if constexpr (assignable<Target>) target = permutation(target, random, along);
}

}  // namespace sinter
