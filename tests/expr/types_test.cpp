#include "support/fixture.hpp"
#include "support/model.hpp"

namespace sinter_test {
namespace {
namespace operands {

using std::int64_t, std::uint64_t, std::uint8_t;

// Only ever named inside decltype.
[[maybe_unused]] const sn::vector<bool> bools;
[[maybe_unused]] const sn::vector<std::int8_t> chars;
[[maybe_unused]] const sn::vector<uint8_t> bytes;
[[maybe_unused]] const sn::vector<int> ints;
[[maybe_unused]] const sn::vector<unsigned> uints;
[[maybe_unused]] const sn::vector<long long> longs;
[[maybe_unused]] const sn::vector<float> floats;
[[maybe_unused]] const sn::vector<double> doubles;

#define ASSERT_TYPE(type, ...) \
    static_assert(std::is_same_v<decltype(__VA_ARGS__)::value_type, type>)

// Arrays follow C++.
ASSERT_TYPE(int, bytes + bytes);
ASSERT_TYPE(int, bools& bools);
ASSERT_TYPE(int, -bytes);
ASSERT_TYPE(int, +chars);
ASSERT_TYPE(int, bytes << longs);
ASSERT_TYPE(int, abs(ints));
ASSERT_TYPE(unsigned, ints + uints);
ASSERT_TYPE(int64_t, uints + longs);
ASSERT_TYPE(float, longs* floats);
ASSERT_TYPE(double, floats* doubles);
ASSERT_TYPE(bool, floats < ints);
ASSERT_TYPE(bool, !floats);
ASSERT_TYPE(bool, floats&& ints);
ASSERT_TYPE(double, sqrt(ints));
ASSERT_TYPE(double, pow(floats, ints));
ASSERT_TYPE(uint8_t, where(floats, bytes, bytes));
ASSERT_TYPE(int, where(bools, bytes, chars));
ASSERT_TYPE(uint8_t, min(bytes, bytes));
ASSERT_TYPE(short, sn::cast<short>(floats));

// So do most host scalars.
ASSERT_TYPE(int, bytes + 1);
ASSERT_TYPE(int64_t, ints + 1LL);
ASSERT_TYPE(double, ints * 0.1);
ASSERT_TYPE(float, ints * 0.1F);
ASSERT_TYPE(uint64_t, uints + std::size_t{1});
ASSERT_TYPE(unsigned, bytes + 1U);
ASSERT_TYPE(double, where(floats > 0, 1.0, 0));

// A floating one takes the precision of the floating array beside it.
ASSERT_TYPE(float, floats * 0.1);
ASSERT_TYPE(float, 0.1 * (floats + 1));
ASSERT_TYPE(double, doubles * 0.1F);
ASSERT_TYPE(float, where(doubles, floats, 0.1));
ASSERT_TYPE(float, clamp(floats, 0, 0.5));
ASSERT_TYPE(float, atan2(0.1, floats));

// An unsigned one beside a signed integer array counts as int64_t, but not as a shift count.
ASSERT_TYPE(int64_t, ints + 1U);
ASSERT_TYPE(int64_t, std::size_t{1} - sn::index());
ASSERT_TYPE(int64_t, max(chars, 1U));
ASSERT_TYPE(int, ints << 1U);

// An integer one takes the array's type in <cmath>, and in the saturating and bit functions.
ASSERT_TYPE(float, pow(floats, 2));
ASSERT_TYPE(float, fma(floats, 2, 1U));
ASSERT_TYPE(uint8_t, add_sat(bytes, 1));
ASSERT_TYPE(uint8_t, abs_diff(1, chars));
ASSERT_TYPE(uint8_t, rotl(bytes, 300));

#undef ASSERT_TYPE

// What Proto would capture and then throw away does not compile.
template <class T>
constexpr bool builds_a_useless_tree =
    requires(T x) { ++x; } || requires(T x) { x(); } || requires(T x) { (x + 1) += x; };
static_assert(!builds_a_useless_tree<sn::vector<float>>);
static_assert(std::is_same_v<decltype(&floats), const sn::vector<float>*>);

static_assert(!std::is_convertible_v<int, sn::vector<float>>);
static_assert(!std::is_convertible_v<decltype(floats < floats), bool>);
static_assert(!std::is_assignable_v<const sn::vector<float>&, decltype(-floats)>);

template <class Expression>
void expect_type(op code, element_type operand) {
    EXPECT_EQ(detail::element_type_of<typename Expression::value_type>,
              model::result_type(code, types(arity_of(code), operand)))
        << name_of(code);
}

TEST(Types, EveryFunctionOfTheTableExistsAndHasTheModelsType) {
#define OPERANDS_1 bytes
#define OPERANDS_2 bytes, bytes
#define OPERANDS_3 bytes, bytes, bytes
#define EXPECT_TYPE(name, arity, ...) \
    expect_type<decltype(name(OPERANDS_##arity))>(op::name, element_type::uint8);
    SINTER_FUNCTIONS(EXPECT_TYPE)
#undef EXPECT_TYPE
#undef OPERANDS_3
#undef OPERANDS_2
#undef OPERANDS_1
}

}  // namespace operands
}  // namespace
}  // namespace sinter_test
