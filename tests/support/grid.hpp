#pragma once

#include <memory>
#include <optional>

#include <sinter/expr/index_map.hpp>

#include "support/fixture.hpp"

// Views whose rank and kind are chosen at run time, each beside the values that it must have. The
// model works element by element on the host, and shares no code with the library's index maps.

namespace sinter_test {

using integers = std::vector<std::int64_t>;

/// `range(start, stop, step)`, an integer (`start`), or a new axis.
using detail::subscript;

/// Where a coordinate lands under an edge rule. Nothing beyond a constant edge.
std::optional<std::int64_t> model_edge(std::int64_t at, std::int64_t extent,
                                       detail::edge_rule rule);

/// An `int` expression and its elements, as they were when it was made.
class modelled {
public:
    /// An array that holds `values`.
    modelled(const sn::context& ctx, const integers& shape, const integers& values);

    const integers& shape() const { return shape_; }
    std::size_t rank() const { return shape_.size(); }
    std::size_t size() const { return elements_.size(); }
    const std::string& text() const { return text_; }

    // These can be assigned to.
    modelled sliced(const std::vector<subscript>& items) const;
    modelled permuted(const std::vector<int>& order) const;
    modelled reversed(unsigned axes) const;
    modelled diagonal(std::int64_t offset) const;
    modelled reshaped(const integers& shape) const;
    modelled taken(const modelled& indices, std::size_t axis) const;

    // These cannot. Beyond a constant edge lies -7.
    modelled broadcast(const integers& shape) const;
    modelled shifted(const integers& offsets, detail::edge_rule rule) const;
    modelled padded(const std::vector<detail::pad_widths>& widths, detail::edge_rule rule) const;
    modelled joined(const modelled& other, std::size_t axis) const;
    modelled minus(const modelled& other) const;
    /// For `sum`, `max` and `argmin`.
    modelled reduced(detail::reduction_kind kind, unsigned axes, bool keeps_axes) const;

    // Of an array. Each writes through views of it, on the device and in the model.
    void assign(const std::vector<std::pair<modelled, modelled>>& targets_and_values);
    void scatter(const modelled& target, const modelled& value, bool adds);

    /// A new array, which the device fills from this expression.
    modelled evaluated() const;
    /// Of an array.
    testing::AssertionResult matches_model() const;

private:
    struct element {
        std::int64_t value = 0;
        std::size_t place = 0;  ///< In the array that a view is of.
    };
    struct node;
    using node_handle = std::shared_ptr<const node>;

    modelled(const modelled& source, const std::string& step, node_handle root, integers shape,
             const std::function<element(const integers&)>& element_at);

    /// An axis of extent 1 takes any coordinate, and leading coordinates are ignored.
    const element& at(const integers& where) const;
    modelled beyond_edges(const std::string& step, const detail::index_map& map,
                          const integers& shape, const integers& offsets) const;

    sn::context ctx_;
    node_handle root_;
    integers shape_;
    std::vector<element> elements_;
    std::string text_;
};

/// 0, 1, 2, ... in a shape. No kernel makes it.
template <class T = int, class... Sizes>
sn::array<T, sizeof...(Sizes)> numbered(Sizes... sizes) {
    sn::array<T, sizeof...(Sizes)> result(sizes...);
    result.from_host(counting<T>(result.size()));
    return result;
}

/// Whether an expression has this shape and, in row-major order, these values.
template <class Value>
testing::AssertionResult gives(const Value& got, const std::array<std::size_t, Value::rank>& shape,
                               const std::vector<typename Value::value_type>& values) {
    if (got.shape() != shape)
        return testing::AssertionFailure() << "the shape is " << to_string(got.extents());
    return same_elements(numbers_of(got.to_host()), numbers_of(values));
}

}  // namespace sinter_test
