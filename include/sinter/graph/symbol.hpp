#pragma once

#include <sinter/graph/graph.hpp>

namespace sinter::detail {

/// A node with operators, so that passes can write formulas as formulas.
struct symbol {
    graph* nodes = nullptr;
    node_id id = no_node;

    element_type type() const { return (*nodes)[id].type; }
    symbol as(element_type other) const { return {nodes, nodes->cast(id, other)}; }

    /// A constant of this symbol's type.
    template <plain_element T>
    symbol like(T value) const {
        return {nodes, nodes->constant(convert(number::of(value), type()))};
    }

    /// The same bits as another plain type of that size.
    symbol bits_as(element_type other) const {
        return other == type()
                   ? *this
                   : symbol{nodes, nodes->add({op::bit_cast, other, 0, {id, no_node, no_node}})};
    }

    symbol apply(op code, symbol b = {nullptr, no_node}, symbol c = {nullptr, no_node}) const {
        return {nodes, nodes->apply(code, id, b.id, c.id)};
    }

    symbol select(symbol if_true, symbol if_false) const {
        return apply(op::where, if_true, if_false);
    }

    friend symbol operator!(symbol a) { return a.apply(op::logical_not); }
    friend symbol operator-(symbol a) { return a.apply(op::negate); }
    friend symbol operator+(symbol a, symbol b) { return a.apply(op::add, b); }
    friend symbol operator-(symbol a, symbol b) { return a.apply(op::subtract, b); }
    friend symbol operator*(symbol a, symbol b) { return a.apply(op::multiply, b); }
    friend symbol operator/(symbol a, symbol b) { return a.apply(op::divide, b); }
    friend symbol operator<(symbol a, symbol b) { return a.apply(op::less, b); }
    friend symbol operator>(symbol a, symbol b) { return a.apply(op::greater, b); }
    friend symbol operator&&(symbol a, symbol b) { return a.apply(op::logical_and, b); }
    friend symbol operator||(symbol a, symbol b) { return a.apply(op::logical_or, b); }
    symbol equals(symbol b) const { return apply(op::equal, b); }
};

using symbols = std::vector<symbol>;

}  // namespace sinter::detail
