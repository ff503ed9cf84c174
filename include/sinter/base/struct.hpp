#pragma once

#include <array>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <cstddef>
#include <type_traits>

#include <sinter/base/record.hpp>

namespace sinter::detail {

/// A member's type without its array extent, and that extent, or 0.
template <class Member>
struct member_traits {
    using type = std::remove_extent_t<Member>;
    static constexpr std::size_t count = std::extent_v<Member>;
};

template <class T, std::size_t N>
struct member_traits<std::array<T, N>> {
    using type = T;
    static constexpr std::size_t count = N;
};

template <class Member>
struct_member describe_member(const char* name, std::size_t offset) {
    using traits = member_traits<Member>;
    static_assert(element<typename traits::type>,
                  "a member must be an element or an array of elements; describe a nested struct "
                  "with SINTER_STRUCT first");
    return {name, runtime_type<typename traits::type>(), offset, traits::count};
}

}  // namespace sinter::detail

#define SINTER_DETAIL_MEMBER(r, type, name)                  \
    ::sinter::detail::describe_member<decltype(type::name)>( \
        BOOST_PP_STRINGIZE(name), offsetof(type, name)),
#define SINTER_DETAIL_BRACES(r, unused, name) \
    , {}

/// Makes a struct an element: `SINTER_STRUCT(particle, tag, mass);`. Name every member, and write
/// it in the struct's namespace or in the global one.
// An aggregate that takes one more initialiser has a member that is not named.
#define SINTER_STRUCT(type, ...)                                                         \
    [[maybe_unused]] inline ::sinter::detail::struct_description sinter_describe(        \
        ::sinter_struct<type>) {                                                         \
        const auto takes_more = []<class Struct>(::sinter_struct<Struct>) {              \
            return requires {                                                            \
                Struct{{} BOOST_PP_SEQ_FOR_EACH(SINTER_DETAIL_BRACES, ~,                 \
                                                BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))}; \
            };                                                                           \
        };                                                                               \
        return {#type,                                                                   \
                sizeof(type),                                                            \
                alignof(type),                                                           \
                {BOOST_PP_SEQ_FOR_EACH(SINTER_DETAIL_MEMBER, type,                       \
                                       BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))},          \
                std::is_aggregate_v<type> && takes_more(::sinter_struct<type>{})};       \
    }                                                                                    \
    static_assert(std::is_trivially_copyable_v<type> && std::is_standard_layout_v<type>, \
                  "a struct that is an element must be trivially copyable, with standard layout")
