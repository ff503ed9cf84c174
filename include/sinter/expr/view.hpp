#pragma once

#include <sinter/expr/element_reference.hpp>
#include <sinter/expr/functions.hpp>
#include <sinter/expr/scatter.hpp>
#include <sinter/expr/subscripts.hpp>

// Indexing, for arrays, views and expressions alike.

namespace sinter {

/// Elements of an array, in another arrangement. It keeps the array alive and copies nothing.
/// Assigning to it always writes elements.
template <class Tree>
class view : public Tree {
public:
    using is_sinter_target = void;

    explicit view(Tree tree) : Tree(std::move(tree)) {}
    view(const view&) = default;
    view(view&&) noexcept = default;
    ~view() = default;

    // NOLINTNEXTLINE(*-self-assignment)
    view& operator=(const view& other) { return operator=<view>(other); }

    template <operand Value>
    view& operator=(const Value& value) {
        detail::assign_all(detail::bound_output(*this, detail::capture(value)));
        return *this;
    }

    void fill(const single_value auto& value) { *this = value; }

    template <class... Items>
        requires(sizeof...(Items) != 0)
    decltype(auto) operator()(const Items&... items) const {
        return subscripted(view(*this), items...);
    }
    template <class Index>
    decltype(auto) operator[](const Index& index) const {
        return indexed(view(*this), index);
    }

    friend void swap(view a, view b) { sinter::tie(a, b) = pack(b, a); }

    // For the library.

    Tree place_for(const detail::term& /*unused*/) const { return *this; }
    void adopt(Tree&& /*unused*/) const {}
};

/// `y[indices]`. Reading it gathers; assigning to it scatters, and the last duplicate wins.
template <class Tree>
class indexed_view : public Tree {
public:
    using is_sinter_update = void;

    explicit indexed_view(Tree tree) : Tree(std::move(tree)) {}
    indexed_view(const indexed_view&) = default;
    indexed_view(indexed_view&&) noexcept = default;
    ~indexed_view() = default;

    // NOLINTNEXTLINE(*-self-assignment)
    indexed_view& operator=(const indexed_view& other) { return operator=<indexed_view>(other); }

    template <operand Value>
    indexed_view& operator=(const Value& value) {
        write(value, false);
        return *this;
    }

    template <operand Value>
    void write(const Value& value, bool adds) const {
        detail::require_conversion<detail::value_type_of<Value>, typename Tree::value_type>();
        const auto& tree = detail::capture(value);
        detail::scatter(detail::terms_of<Tree>(*this).root(), detail::terms_of(tree).root(), adds);
    }
};

/// `y[mask]`, which can only be assigned to. Each chosen element takes the value at its own place.
template <class Target, class Mask>
class masked_view {
public:
    using is_sinter_operand = void;
    using value_type = typename Target::value_type;
    static constexpr std::size_t rank = Target::rank;

    masked_view(Target target, Mask mask) : target_(std::move(target)), mask_(std::move(mask)) {}
    masked_view(const masked_view&) = default;
    ~masked_view() = default;

    // NOLINTNEXTLINE(*-self-assignment)
    masked_view& operator=(const masked_view& other) { return operator=<masked_view>(other); }

    template <operand Value>
    masked_view& operator=(const Value& value) {
        target_ = where(mask_, cast<value_type>(value), target_);
        return *this;
    }

#define SINTER_MASKED_UPDATE(symbol)                      \
    template <operand Value>                              \
    masked_view& operator symbol##=(const Value& value) { \
        return *this = target_ symbol value;              \
    }
    SINTER_FOR_EACH_UPDATE(SINTER_MASKED_UPDATE)
#undef SINTER_MASKED_UPDATE

    detail::captured<Target> capture() const {
        static_assert(rank == 0,
                      "x[mask] can only be assigned to; to read those elements, use "
                      "compress(x, mask) or where(mask, x, 0)");
        return target_;
    }

private:
    Target target_;
    Mask mask_;
};

namespace detail {

/// An index term over some operands. It is a view if `Source` can be assigned to.
template <class Source, term_kind Kind, std::size_t Rank, class Payload, class First,
          class... Operands>
auto make_indexing(Payload payload, First&& first, Operands&&... operands) {
    static_assert(Rank <= max_rank, "the largest rank is 8");
    using leaf_type = indexing_leaf<Kind, Rank, Payload, captured<First>, captured<Operands>...>;
    terminal<leaf_type> tree{
        {{{{capture(std::forward<First>(first)), capture(std::forward<Operands>(operands))...},
           std::move(payload)}}}};
    if constexpr (!assignable<Source>)
        return tree;
    else if constexpr (Kind == term_kind::gather)
        return indexed_view(std::move(tree));
    else
        return view(std::move(tree));
}

template <std::size_t Rank, class Source>
auto remap(Source&& source, const index_map& map) {
    return make_indexing<Source, term_kind::remap, Rank>(map, std::forward<Source>(source));
}

template <class Item>
subscript subscript_of(const Item& item) {
    if constexpr (index_value<Item>) {
        return {subscript::form::index, signed_index(item)};
    } else if constexpr (std::is_same_v<Item, range>) {
        return item.item;
    } else if constexpr (std::is_same_v<Item, new_axis_t>) {
        return {subscript::form::new_axis};
    } else {
        static_assert(
            std::is_same_v<Item, whole_axis_t>,
            "a subscript must be an integer, a range, _ or newaxis; to index by an array, "
            "use [] or take");
        return {};
    }
}

/// The one element of an expression: a reference if it lies in an array, otherwise a value.
template <class Source, class Tree>
decltype(auto) only_element(const Tree& tree) {
    using T = typename Tree::value_type;
    const terms_of terms(tree);
    if constexpr (!assignable<Source>)
        return read_element(terms.root()).template as<T>();
    else if constexpr (plain_element<T>)
        return element_reference<T>(locate_element(terms.root()));
    else
        return record_at<T>(locate_element(terms.root()));
}

}  // namespace detail

/// `source(items...)`. An integer drops its axis, and axes that are left out stay whole.
template <shaped_operand Source, class... Items>
decltype(auto) subscripted(Source&& source, const Items&... items) {
    constexpr std::size_t rank = std::remove_cvref_t<Source>::rank;
    constexpr std::size_t added = (0 + ... + std::is_same_v<Items, new_axis_t>);
    constexpr std::size_t dropped = (0 + ... + detail::index_value<Items>);
    static_assert(sizeof...(Items) - added <= rank, "there are more subscripts than dimensions");
    const std::array<detail::subscript, sizeof...(Items)> list{detail::subscript_of(items)...};
    const detail::index_map map = detail::slice_map(source.extents(), list);
    if constexpr (rank + added > dropped)
        return detail::remap<rank + added - dropped>(std::forward<Source>(source), map);
    else
        return detail::only_element<Source>(detail::remap<0>(std::as_const(source), map));
}

/// The slices of `source` along an axis that an integer expression names. Its shape takes that
/// axis's place. A bad index is a `range_error` when the result is read.
template <shaped_operand Source, device_operand Indices>
auto take(Source&& source, const Indices& indices, axis<1> along = axis{0}) {
    constexpr std::size_t rank = std::remove_cvref_t<Source>::rank;
    static_assert(std::is_integral_v<typename Indices::value_type> &&
                      !std::is_same_v<typename Indices::value_type, bool>,
                  "indices must be integers");
    static_assert(rank == 1 || Indices::rank != 0, "these indices need a size; use arange(n)");
    return detail::make_indexing<Source, detail::term_kind::gather, rank - 1 + Indices::rank>(
        detail::take_map(source.extents(), indices.capture().extents(), along.list[0]),
        std::forward<Source>(source), indices);
}

/// `source[index]`: an element or a row, a gather, or a mask.
template <shaped_operand Source, class Index>
decltype(auto) indexed(Source&& source, const Index& index) {
    if constexpr (!device_operand<Index> || single_value<Index>) {
        return subscripted(std::forward<Source>(source), index);
    } else if constexpr (std::is_same_v<typename Index::value_type, bool>) {
        static_assert(Index::rank == std::remove_cvref_t<Source>::rank || Index::rank == 0,
                      "a mask must have the rank of its array");
        using tree = detail::captured<Source>;
        using target = std::conditional_t<assignable<Source>, view<tree>, tree>;
        return masked_view(target(source.capture()), index.capture());
    } else {
        static_assert(
            !detail::captured<const Index&>::traits.is_mask,
            "join masks with &&, || and !: &, | and ~ give integers, which would be indices");
        return take(std::forward<Source>(source), index);
    }
}

/// Adds each value to the element that its index names. Floating sums may differ by rounding from
/// run to run.
template <assignable Target, device_operand Indices, operand Value>
void scatter_add(Target&& target, const Indices& indices, const Value& values) {
    constexpr detail::element_type type = detail::type_of<Target>;
    static_assert(
        type != detail::element_type::boolean && !is_short_float(type) && !is_structure(type),
        "scatter_add takes no bool, 16-bit float or whole struct; add to a wider array, or to a "
        "field");
    take(std::forward<Target>(target), indices).write(values, true);
}

}  // namespace sinter
