#pragma once

#include <initializer_list>
#include <utility>
#include <vector>

#include <sinter/base/extents.hpp>

namespace sinter::detail {

template <class T, std::size_t Depth>
struct nested_list_of
    : std::type_identity<std::initializer_list<typename nested_list_of<T, Depth - 1>::type>> {};
template <class T>
struct nested_list_of<T, 0> : std::type_identity<T> {};

/// `{{1, 2}, {3, 4}}`
template <class T, std::size_t Depth>
using nested_list = typename nested_list_of<T, Depth>::type;

/// Notes the length of a list at some depth. Throws `shape_error` if an earlier one differed.
void add_list_length(extents& shape, std::size_t depth, std::size_t length);

template <std::size_t Rank, std::size_t Depth, class T>
void append_list(nested_list<T, Rank - Depth> list, extents& shape, std::vector<T>& values) {
    if constexpr (Depth == Rank) {
        values.push_back(list);
    } else {
        add_list_length(shape, Depth, list.size());
        for (const auto& item : list) append_list<Rank, Depth + 1>(item, shape, values);
    }
}

/// The shape and the row-major values.
template <class T, std::size_t Rank>
std::pair<extents, std::vector<T>> flattened(nested_list<T, Rank> list) {
    std::pair<extents, std::vector<T>> result;
    append_list<Rank, 0>(list, result.first, result.second);
    while (result.first.rank() != Rank) result.first.push_back(0);
    return result;
}

}  // namespace sinter::detail
