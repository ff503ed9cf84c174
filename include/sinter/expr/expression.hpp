#pragma once

#include <array>
#include <boost/proto/domain.hpp>
#include <boost/proto/expr.hpp>
#include <boost/proto/extends.hpp>
#include <boost/proto/generate.hpp>
#include <boost/proto/matches.hpp>
#include <boost/proto/traits.hpp>
#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include <sinter/expr/evaluate.hpp>
#include <sinter/expr/index_map.hpp>
#include <sinter/expr/term.hpp>

// The Boost.Proto domain. Its trees own their operands, and are only ever walked to write terms.

namespace sinter {

template <class Tree>
struct expression;

/// An array, a view, an expression or a device scalar: anything whose values are on a device.
template <class T>
concept device_operand = requires { typename std::remove_cvref_t<T>::is_sinter_operand; };

namespace detail {

namespace proto = boost::proto;

/// What the compiler knows of a tree or a leaf.
struct expression_traits {
    element_type type{};
    std::size_t rank = 0;
    std::size_t terms = 1;
    bool is_mask =
        type == element_type::boolean;  ///< Or an `int` that bitwise operators made of masks.
};

/// The tag of every inner node.
template <term_kind Kind, class T, op Code = op::cast>
struct node_tag {
    using value_type = T;
    static term prototype() { return {.kind = Kind, .type = runtime_type<T>(), .code = Code}; }
};

/// A terminal's value. `Leaf` has `value_type`, `traits` and `write_terms`.
template <class Leaf>
struct leaf {
    using value_type = typename Leaf::value_type;
    Leaf value;
};

struct grammar;

// Proto's own tags match nothing. That leaves out assignment, comma, address-of, increment,
// subscript and call, which would otherwise build trees that are thrown away.
struct grammar_cases {
    template <class Tag>
    struct case_ : proto::not_<proto::_> {};  // NOLINT(readability-identifier-naming)
};

template <>
struct grammar_cases::case_<proto::tag::terminal> : proto::terminal<leaf<proto::_>> {};

template <term_kind Kind, class T, op Code>
struct grammar_cases::case_<node_tag<Kind, T, Code>>
    : proto::nary_expr<node_tag<Kind, T, Code>, proto::vararg<grammar>> {};

struct grammar : proto::switch_<grammar_cases> {};

struct domain : proto::domain<proto::use_basic_expr<proto::pod_generator<expression>>, grammar> {};

template <class Leaf>
using terminal = expression<proto::basic_expr<proto::tag::terminal, proto::term<leaf<Leaf>>, 0>>;

template <class Tree>
inline constexpr expression_traits traits_of_tree{};

template <class Leaf>
inline constexpr expression_traits
    traits_of_tree<proto::basic_expr<proto::tag::terminal, proto::term<leaf<Leaf>>, 0>> =
        Leaf::traits;

template <class... Children>
constexpr expression_traits combined_traits(element_type type, op code) {
    std::size_t rank = 0;
    ((rank = Children::traits.rank > rank ? Children::traits.rank : rank), ...);
    const bool is_bitwise = code >= op::bit_not && code <= op::bit_xor;
    return {type, rank, (1 + ... + Children::traits.terms),
            type == element_type::boolean || (is_bitwise && (Children::traits.is_mask && ...))};
}

template <term_kind Kind, class T, op Code, template <class...> class List, class... Children,
          long Arity>
inline constexpr expression_traits
    traits_of_tree<proto::basic_expr<node_tag<Kind, T, Code>, List<Children...>, Arity>> =
        combined_traits<Children...>(element_type_of<T>, Code);

/// What names the type of a tree's values.
template <class Tree>
using typed_part = std::conditional_t<Tree::proto_arity_c == 0, typename Tree::proto_child0,
                                      typename Tree::proto_tag>;

template <class Tag, class... Children>
struct tree_for;
template <class Tag, class A>
struct tree_for<Tag, A> : std::type_identity<proto::basic_expr<Tag, proto::list1<A>, 1>> {};
template <class Tag, class A, class B>
struct tree_for<Tag, A, B> : std::type_identity<proto::basic_expr<Tag, proto::list2<A, B>, 2>> {};
template <class Tag, class A, class B, class C>
struct tree_for<Tag, A, B, C>
    : std::type_identity<proto::basic_expr<Tag, proto::list3<A, B, C>, 3>> {};

template <class Tag, class... Children>
using node_expression = expression<typename tree_for<Tag, Children...>::type>;

/// Appends a term, children first.
inline const term* write_term(term*& next, const term& written) {
    *next = written;
    return next++;
}

template <class Tree>
const term* write_terms(const expression<Tree>& node, term*& next) {
    const Tree& tree = node.proto_base();
    if constexpr (Tree::proto_arity_c == 0) {
        return tree.child0.value.write_terms(next);
    } else {
        term written = Tree::proto_tag::prototype();
        written.operands[0] = write_terms(tree.child0, next);
        if constexpr (Tree::proto_arity_c > 1) written.operands[1] = write_terms(tree.child1, next);
        if constexpr (Tree::proto_arity_c > 2) written.operands[2] = write_terms(tree.child2, next);
        return write_term(next, written);
    }
}

/// The terms of an expression, which must outlive them.
template <class Expression>
class terms_of {
public:
    explicit terms_of(const Expression& tree) {
        static_assert(proto::matches<Expression, grammar>::value);
        term* next = terms_.data();
        write_terms(tree, next);
    }
    explicit terms_of(const Expression&&) = delete;
    terms_of(const terms_of&) = delete;
    terms_of& operator=(const terms_of&) = delete;
    ~terms_of() = default;

    const term& root() const { return terms_.back(); }

private:
    std::array<term, Expression::traits.terms> terms_;
};

}  // namespace detail

/// A lazy computation over arrays. It keeps its arrays alive, has copied its host scalars, and
/// reads the arrays each time that it is evaluated.
template <class Tree>
struct expression {
    BOOST_PROTO_BASIC_EXTENDS(Tree, expression, detail::domain)

    using is_sinter_operand = void;
    static constexpr detail::expression_traits traits = detail::traits_of_tree<Tree>;
    using value_type = typename detail::typed_part<Tree>::value_type;
    static constexpr std::size_t rank = traits.rank;

    shape_for<rank> shape() const { return extents().template to_array<rank>(); }
    std::size_t size() const { return static_cast<std::size_t>(extents().size()); }

    bool empty() const { return size() == 0; }
    std::size_t extent(int axis) const { return detail::extent_along(extents(), axis); }

    /// Slices and gathers, as of an array. An element is computed and read at once.
    template <class... Items>
        requires(sizeof...(Items) != 0)
    decltype(auto) operator()(const Items&... items) const {
        return subscripted(*this, items...);
    }
    template <class Index>
    decltype(auto) operator[](const Index& index) const {
        return indexed(*this, index);
    }

    /// Evaluates, and reads the result.
    std::vector<value_type> to_host() const { return eval(*this).to_host(); }
    void to_host(std::span<value_type> host) const { eval(*this).to_host(host); }

    detail::extents extents() const { return detail::shape_of(detail::terms_of(*this).root()); }
    const expression& capture() const& { return *this; }
    expression&& capture() && { return std::move(*this); }
};

}  // namespace sinter
