#pragma once

// Scans and sorts work along the last axis. Another one changes places with it.

#include <sinter/expr/array.hpp>
#include <sinter/expr/reshaping.hpp>

namespace sinter::detail {

/// It is its own inverse. Of an array or a view it is a view.
template <shaped_operand Source>
auto swapped_with_last(Source&& source, axis<1> along) {
    constexpr std::size_t rank = rank_of<Source>;
    const extents shape = source.extents();
    std::array<int, rank> order{};
    for (std::size_t k = 0; k != rank; ++k) order[k] = static_cast<int>(k);
    std::swap(order[checked_axis(along.list[0], shape, rank)], order.back());
    return remap<rank>(std::forward<Source>(source), permute_map(shape, order));
}

template <shaped_operand Source>
bool is_last_axis(const Source& source, axis<1> along) {
    return checked_axis(along.list[0], source.extents(), Source::rank) + 1 == Source::rank;
}

/// `compute(x)` works along the last axis and gives an array; this does the same along any.
template <shaped_operand Source, class Compute>
auto along_axis(const Source& source, axis<1> along, const Compute& compute) {
    if (is_last_axis(source, along)) return compute(source);
    // Tiles transpose far faster than a skeleton could read across rows.
    return eval(swapped_with_last(compute(eval(swapped_with_last(source, along))), along));
}

/// Its elements in row-major order.
template <shaped_operand Source>
decltype(auto) flat(const Source& source) {
    if constexpr (Source::rank == 1)
        return (source);
    else
        return flatten(source);
}

}  // namespace sinter::detail
