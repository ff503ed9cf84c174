#include <sinter/base/element.hpp>

#include <gtest/gtest.h>

#include <string>

#include "support/values.hpp"

namespace sinter_test {
namespace {

using detail::element_type_of;
using detail::visit_type;

static_assert(sn::element<bool> && sn::element<char> && sn::element<long long> &&
              sn::element<double>);
static_assert(!sn::element<long double> && !sn::element<const int> && !sn::element<int*> &&
              !sn::element<std::string>);

// Distinct C++ types of one size and sign are one element type.
static_assert(element_type_of<long long> == element_type::int64);
static_assert(element_type_of<unsigned long long> == element_type::uint64);
static_assert(element_type_of<char16_t> == element_type::uint16);
static_assert(std::is_same_v<detail::cpp_type<element_type::uint16>, std::uint16_t>);

TEST(Element, PropertiesAreThoseOfTheCppType) {
    for (const element_type type : all_types) {
        SCOPED_TRACE(to_string(type));
        visit_type(type, [&]<class T>(T value) {
            constexpr bool is_integer = std::is_integral_v<T> && !std::is_same_v<T, bool>;
            EXPECT_EQ(element_type_of<T>, type);
            EXPECT_EQ(size_of(type), sizeof(T));
            EXPECT_EQ(is_floating(type), std::is_floating_point_v<T>);
            EXPECT_EQ(is_signed_integer(type), is_integer && std::is_signed_v<T>);
            EXPECT_EQ(is_unsigned_integer(type), is_integer && std::is_unsigned_v<T>);
            EXPECT_EQ(promoted(type), element_type_of<decltype(+value)>);
        });
    }
}

TEST(Element, CommonTypeIsTheCompilers) {
    for (const element_type a : all_types) {
        for (const element_type b : all_types) {
            const element_type expected = visit_type(a, [&]<class A>(A) {
                return visit_type(
                    b, []<class B>(B) { return element_type_of<std::common_type_t<A, B>>; });
            });
            EXPECT_EQ(common_type(a, b), expected) << to_string(a) << ", " << to_string(b);
        }
    }
}

}  // namespace
}  // namespace sinter_test
