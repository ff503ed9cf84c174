#include "support/fixture.hpp"
#include "support/formula.hpp"

// Division by a host integer becomes a multiplication and shifts, worked out for each divisor.

namespace sinter_test {
namespace {

void add_divisions(const formula& dividend, number divisor, formulas& outputs) {
    outputs.push_back({op::divide, {dividend, formula::scalar(divisor)}});
    outputs.push_back({op::modulo, {dividend, formula::scalar(divisor)}});
}

/// Edge values, and those beside multiples of the divisor, where a wrong factor first shows.
formula hard_dividends(number divisor, random_engine& random) {
    numbers values = edge_values(divisor.type);
    for (const number start : numbers(values)) {
        const number multiple =
            model::apply(op::subtract, {start, model::apply(op::modulo, {start, divisor})});
        for (const int beside : {-1, 0, 1})
            values.push_back(
                model::cast(model::apply(op::add, {multiple, number::of(beside)}), divisor.type));
    }
    while (values.size() != 100) values.push_back(random_value(divisor.type, random));
    return formula::array(values);
}

SINTER_TEST_SUITE(ScalarDivision);

TEST_P(ScalarDivision, IsExactForEveryKindOfDivisorWithOneKernelSlow) {
    using enum element_type;
    random_engine random(1);
    std::vector<std::uint64_t> divisors{7, 10, 641, 1000, 6'700'417, 1'000'000'007};
    for (int power = 0; power != 64; ++power)
        for (const int beside : {-1, 0, 1})
            divisors.push_back((std::uint64_t{1} << power) + beside);

    std::uint64_t programs = 0;
    for (const std::uint64_t magnitude : divisors) {
        for (const std::uint64_t bits : {magnitude, 0 - magnitude}) {
            formulas outputs;
            for (const element_type type : {int32, uint32, int64, uint64}) {
                number divisor = model::cast(number::of(bits), type);
                if (divisor.bits == 0) divisor.bits = 3;
                add_divisions(hard_dividends(divisor, random), divisor, outputs);
            }
            ASSERT_TRUE(agrees_with_model(ctx, outputs, 100));
            if (programs == 0) programs = programs_of(ctx);
        }
    }
    EXPECT_EQ(programs_of(ctx), programs);
}

TEST_P(ScalarDivision, IsExactForSumsOfBytes) {
    // Doubling seven times gives the largest sum that is still treated as small.
    const formula bytes = formula::array(numbers_of(counting<std::uint8_t>(256)));
    formula sum = bytes;
    for (int k = 0; k != 7; ++k) sum = {op::add, {sum, sum}};
    const formula signed_bytes = formula::cast(bytes, element_type::int8);

    for (const int divisor : {1, 2, 3, 7, 129, 255, 256, 257, 16385, 32640, 32767, 32768, 1 << 30,
                              -1, -2, -7, -32640, std::numeric_limits<int>::min()}) {
        formulas outputs;
        add_divisions({op::add, {bytes, bytes}}, number::of(divisor), outputs);
        add_divisions(sum, number::of(divisor), outputs);
        add_divisions({op::add, {sum, bytes}}, number::of(divisor), outputs);
        add_divisions({op::add, {bytes, signed_bytes}}, number::of(divisor), outputs);
        add_divisions(bytes, number::of(static_cast<unsigned>(divisor)), outputs);
        ASSERT_TRUE(agrees_with_model(ctx, outputs, 256));
    }
}

}  // namespace
}  // namespace sinter_test
