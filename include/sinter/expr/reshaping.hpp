#pragma once

#include <sinter/expr/sequences.hpp>
#include <sinter/expr/view.hpp>

// Lazy rearrangements. Of an array or a view each is a view, which can be assigned to.

namespace sinter {

/// The same elements in row-major order. One size may be -1, for whatever is left.
template <shaped_operand Source, std::integral Size, std::size_t Rank>
auto reshape(Source&& source, const std::array<Size, Rank>& shape) {
    static_assert(Rank != 0, "reshape needs at least one size");
    std::array<std::int64_t, Rank> sizes{};
    for (std::size_t k = 0; k != Rank; ++k) sizes[k] = detail::signed_index(shape[k]);
    return detail::make_indexing<Source, detail::term_kind::reshape, Rank>(
        detail::reshape_map(source.extents(), sizes), std::forward<Source>(source));
}

template <shaped_operand Source, std::size_t Rank>
auto reshape(Source&& source, const detail::index_list<Rank>& shape) {
    return reshape(std::forward<Source>(source), detail::values_of(shape));
}

template <shaped_operand Source, std::integral... Sizes>
auto reshape(Source&& source, Sizes... sizes) {
    return reshape(std::forward<Source>(source),
                   std::array<std::int64_t, sizeof...(Sizes)>{detail::signed_index(sizes)...});
}

template <shaped_operand Source>
auto flatten(Source&& source) {
    return reshape(std::forward<Source>(source), -1);
}

/// Reverses the order of the axes.
template <shaped_operand Source>
auto transpose(Source&& source) {
    const detail::index_map map = detail::transpose_map(source.extents());
    return detail::remap<detail::rank_of<Source>>(std::forward<Source>(source), map);
}

/// Axis `k` of the result is axis `order[k]` of the source.
template <shaped_operand Source, std::size_t Count>
auto permute(Source&& source, const int (&order)[Count]) {  // NOLINT(*-c-arrays): for braces
    static_assert(Count == detail::rank_of<Source>, "permute needs each axis once");
    const detail::index_map map = detail::permute_map(source.extents(), order);
    return detail::remap<Count>(std::forward<Source>(source), map);
}

template <shaped_operand Source, std::integral... Axes>
auto permute(Source&& source, Axes... order) {
    return permute(std::forward<Source>(source), {axis{order}.list[0]...});
}

/// Along every axis.
template <shaped_operand Source>
auto reverse(Source&& source) {
    const detail::index_map map = detail::reverse_map(source.extents(), ~0U);
    return detail::remap<detail::rank_of<Source>>(std::forward<Source>(source), map);
}

template <shaped_operand Source, std::size_t Count>
auto reverse(Source&& source, axis<Count> along) {
    const detail::extents shape = source.extents();
    return detail::remap<detail::rank_of<Source>>(
        std::forward<Source>(source),
        detail::reverse_map(shape, detail::checked_axes(along.list, shape)));
}

/// Of a matrix. A positive offset lies above the main diagonal.
template <shaped_operand Source>
auto diagonal(Source&& source, std::int64_t offset = 0) {
    static_assert(detail::rank_of<Source> == 2, "diagonal takes a matrix");
    const detail::index_map map = detail::diagonal_map(source.extents(), offset);
    return detail::remap<1>(std::forward<Source>(source), map);
}

/// Read-only. It also gives a size to a number, or to an expression that has none.
template <operand Source, std::integral Size, std::size_t Rank>
auto broadcast_to(const Source& source, const std::array<Size, Rank>& shape) {
    const auto& tree = detail::capture(source);
    return detail::make_indexing<void, detail::term_kind::sized, Rank>(
        detail::broadcast_map(tree.extents(), detail::make_extents(shape)), tree);
}

template <operand Source, std::size_t Rank>
auto broadcast_to(const Source& source, const detail::index_list<Rank>& shape) {
    return broadcast_to(source, detail::values_of(shape));
}

template <operand Source, std::integral... Sizes>
auto broadcast_to(const Source& source, Sizes... sizes) {
    return broadcast_to(source,
                        std::array<std::int64_t, sizeof...(Sizes)>{detail::signed_index(sizes)...});
}

}  // namespace sinter
