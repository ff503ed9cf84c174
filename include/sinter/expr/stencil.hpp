#pragma once

#include <initializer_list>

#include <sinter/expr/array.hpp>
#include <sinter/expr/reshaping.hpp>

// Expressions that look past the edges of their operand.

namespace sinter {

/// What lies beyond the ends of an axis.
namespace edge {

/// One of the three below.
struct rule {
    detail::edge_rule which;
};

inline constexpr rule clamp{detail::edge_rule::clamp};      ///< a a | a b c | c c
inline constexpr rule wrap{detail::edge_rule::wrap};        ///< b c | a b c | a b
inline constexpr rule reflect{detail::edge_rule::reflect};  ///< c b | a b c | b a

template <class Value>
struct filled {
    static constexpr detail::edge_rule which = detail::edge_rule::constant;
    Value value;
};

/// The value is converted to the operand's type.
template <single_value Value>
filled<detail::captured<Value>> constant(const Value& value) {
    return {detail::capture(value)};
}

}  // namespace edge

template <class T>
concept edge_condition = std::same_as<std::remove_cv_t<decltype(T::which)>, detail::edge_rule>;

namespace detail {

template <term_kind Kind, class Source, class Map, class Edge>
auto with_edge(const Source& source, Map map, const Edge& beyond) {
    if constexpr (requires { beyond.value; }) {
        require_conversion<value_type_of<decltype(beyond.value)>, value_type_of<Source>>();
        return make_indexing<void, Kind, Source::rank>(std::move(map), source, beyond.value);
    } else {
        return make_indexing<void, Kind, Source::rank>(std::move(map), source);
    }
}

template <class Source>
using zero_edge = edge::filled<captured<typename Source::value_type>>;

/// A `Weight` is a host number or an array, which differ in how they promote the source.
template <class Weight, class Source, class Weights, class Edge>
auto convolve_with(const Source& source, const extents& window, const Weights& weights,
                   const Edge& beyond) {
    using type = value_type_of<decltype(source * std::declval<const Weight&>())>;
    // Real weights stay real beside complex numbers and short vectors.
    using weight_type = with_scalar_type<value_type_of<Weight>, scalar_type<type>>;
    std::vector<element_value> values;
    values.reserve(weights.size());
    for (const auto& weight : weights)
        values.push_back(
            element_value::of(element_cast<weight_type, value_type_of<Weight>>(weight)));
    return with_edge<term_kind::stencil>(
        cast<type>(source), convolve_map(source.extents(), window, std::move(values), beyond.which),
        beyond);
}

}  // namespace detail

/// Element `i` is the source's element `i + offsets`.
template <shaped_operand Source, std::size_t Count, edge_condition Edge = edge::rule>
auto neighbor(const Source& source, const detail::index_list<Count>& offsets,
              const Edge& beyond = edge::clamp) {
    static_assert(Count == Source::rank, "neighbor needs one offset for each axis");
    return detail::with_edge<detail::term_kind::remap>(
        source, detail::shift_map(source.extents(), detail::values_of(offsets), beyond.which),
        beyond);
}

template <shaped_operand Source, std::integral Offset, edge_condition Edge = edge::rule>
auto neighbor(const Source& source, Offset offset, const Edge& beyond = edge::clamp) {
    return neighbor(source, {detail::signed_index(offset)}, beyond);
}

/// Moves the elements `shift` places up an axis, and those that fall off to its start.
template <shaped_operand Source>
auto roll(const Source& source, std::int64_t shift, axis<1> along) {
    const detail::extents shape = source.extents();
    const std::size_t which = detail::checked_axis(along.list[0], shape, Source::rank);
    detail::index_list<Source::rank> offsets{};
    if (shape[which] != 0) offsets[which] = -(shift % shape[which]);
    return neighbor(source, offsets, edge::wrap);
}

/// In row-major order, as NumPy does without an axis.
template <shaped_operand Source>
auto roll(const Source& source, std::int64_t shift) {
    if constexpr (Source::rank == 1)
        return roll(source, shift, axis{0});
    else
        return reshape(roll(flatten(source), shift, axis{0}), source.shape());
}

/// Adds `{before, after}` elements to each axis: zeros, unless an edge rule is given.
template <shaped_operand Source, std::size_t Count, edge_condition Edge = detail::zero_edge<Source>>
auto pad(const Source& source,
         const detail::index_list<2> (&widths)[Count],  // NOLINT(*-c-arrays): for braces
         const Edge& beyond = edge::constant(typename Source::value_type{})) {
    static_assert(Count == Source::rank, "pad needs one pair of widths for each axis");
    std::array<detail::pad_widths, Count> pairs{};
    for (std::size_t k = 0; k != Count; ++k) pairs[k] = detail::values_of(widths[k]);
    return detail::with_edge<detail::term_kind::remap>(
        source, detail::pad_map(source.extents(), pairs, beyond.which), beyond);
}

/// Adds `width` elements at both ends of every axis.
template <shaped_operand Source, std::integral Width,
          edge_condition Edge = detail::zero_edge<Source>>
auto pad(const Source& source, Width width,
         const Edge& beyond = edge::constant(typename Source::value_type{})) {
    detail::index_list<2> widths[Source::rank];  // NOLINT(*-c-arrays)
    for (auto& pair : widths) pair[0] = pair[1] = detail::signed_index(width);
    return pad(source, widths, beyond);
}

/// A true convolution, of the source's shape, with up to 1,024 weights: the kernel is reversed, and
/// its element (extent - 1) / 2 is the centre. The weights are copied to the host once, here.
template <shaped_operand Source, shaped_operand Kernel, edge_condition Edge = edge::rule>
auto convolve(const Source& source, const Kernel& weights, const Edge& beyond = edge::clamp) {
    static_assert(Kernel::rank == Source::rank, "the kernel must have the rank of the array");
    detail::require_small_window(weights.extents());
    return detail::convolve_with<Kernel>(source, weights.extents(), weights.to_host(), beyond);
}

/// With weights on the host, as in `convolve(x, {0.25, 0.5, 0.25})`.
template <shaped_operand Source, host_range Weights = std::initializer_list<double>,
          edge_condition Edge = edge::rule>
    requires(Source::rank == 1)
auto convolve(const Source& source, const Weights& weights, const Edge& beyond = edge::clamp) {
    using weight = host_value_of<const Weights>;
    const std::vector<weight> list(std::ranges::begin(weights), std::ranges::end(weights));
    return detail::convolve_with<weight>(source, detail::make_extents(list.size()), list, beyond);
}

template <shaped_operand Source, edge_condition Edge = edge::rule>
    requires(Source::rank == 2)
auto convolve(const Source& source, detail::nested_list<double, 2> weights,
              const Edge& beyond = edge::clamp) {
    const auto [window, list] = detail::flattened<double, 2>(weights);
    return detail::convolve_with<double>(source, window, list, beyond);
}

}  // namespace sinter
