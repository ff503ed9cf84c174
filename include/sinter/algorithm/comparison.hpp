#pragma once

#include <string>

#include <sinter/algorithm/library_function.hpp>
#include <sinter/algorithm/sort.hpp>

// The order of the sorts, for the algorithms that take sorted input.

namespace sinter::detail {

/// A plain number within an element, in OpenCL C.
struct member_text {
    element_type type;
    std::string text;
};

/// Those of the variable `name`, in order.
std::vector<member_text> members_in_source(element_type type, const std::string& name);

/// `bool (a, b)`: whether `a` sorts before `b`. Numbers of different types compare exactly.
std::uint32_t precedes_function(element_type a, element_type b, bool is_descending);

/// An order as an expression. `b` has the type of `a`.
template <class A, class B, class Order>
auto sorts_before(const A& a, const B& b, const Order& order) {
    if constexpr (built_in_order<Order>) {
        using type = computed_type<value_type_of<A>>;
        static const std::uint32_t number =
            precedes_function(runtime_type<type>(), runtime_type<type>(), descending_order<Order>);
        return call_library<bool>(number, cast<type>(a), cast<type>(b));
    } else {
        return cast<bool>(order(capture(a), capture(b)));
    }
}

/// The type in which two sorted inputs meet: that of `concat`, unless it would lose a sign.
template <class A, class B>
constexpr element_type sorted_common_type() {
    constexpr element_type common = common_type(type_of<A>, type_of<B>);
    constexpr bool loses_sign = is_unsigned_integer(common) &&
                                (is_signed_integer(type_of<A>) || is_signed_integer(type_of<B>));
    static_assert(!loses_sign || common != element_type::uint64,
                  "no type holds both signed integers and uint64_t; cast one of the inputs");
    return loses_sign ? element_type::int64 : common;
}

template <class A, class B>
using sorted_common = cpp_type<sorted_common_type<A, B>(), value_type_of<A>>;

}  // namespace sinter::detail
