#include "support/values.hpp"

#include <cmath>
#include <limits>
#include <sstream>

namespace sinter_test {
namespace {

template <class T>
numbers edges_of() {
    using limits = std::numeric_limits<T>;
    if constexpr (std::is_same_v<T, bool>) {
        return numbers_of<T>({false, true});
    } else if constexpr (std::is_integral_v<T>) {
        return numbers_of<T>({0, 1, 2, 7, 31, 32, 33, 63, 64, 100, T(-1), T(-2), T(-33),
                              limits::min(), T(limits::min() + 1), T(limits::max() / 2 + 1),
                              T(limits::max() - 1), limits::max()});
    } else {
        return numbers_of<T>({T(0),
                              -T(0),
                              T(1),
                              T(-1),
                              T(0.5),
                              T(-2.5),
                              T(0.1),
                              T(3),
                              T(127.75),
                              T(-129),
                              T(256),
                              T(65536.5),
                              T(0x1p31),
                              T(-0x1p31),
                              T(0x1p32),
                              T(0x1p63),
                              T(-0x1p63),
                              T(0x1p64),
                              limits::denorm_min(),
                              limits::min(),
                              limits::max(),
                              limits::lowest(),
                              limits::infinity(),
                              -limits::infinity(),
                              limits::quiet_NaN()});
    }
}

}  // namespace

long double real_of(number value) {
    return detail::visit_type(value.type,
                              [&]<class T>(T) { return static_cast<long double>(value.as<T>()); });
}

std::string describe(number value) {
    std::ostringstream text;
    text.precision(value.type == element_type::float32   ? 9
                   : value.type == element_type::float64 ? 17
                                                         : 20);
    text << detail::to_string(value.type) << '{' << real_of(value) << '}';
    return text.str();
}

bool same(number a, number b) {
    return a.type == b.type &&
           (a.bits == b.bits || (std::isnan(real_of(a)) && std::isnan(real_of(b))));
}

numbers edge_values(element_type type) {
    return detail::visit_type(type, []<class T>(T) { return edges_of<T>(); });
}

number random_value(element_type type, random_engine& random) {
    static const auto edges = [] {
        std::vector<numbers> lists;
        lists.reserve(all_types.size());
        for (const element_type each : all_types) lists.push_back(edge_values(each));
        return lists;
    }();
    const std::size_t kind = random_below(8, random);
    if (kind == 0 || type == element_type::boolean)
        return random_choice(edges[static_cast<std::size_t>(type)], random);
    const std::uint64_t bits = random();
    return detail::visit_type(type, [&]<class T>(T) {
        if constexpr (std::is_floating_point_v<T>) {
            if (kind > 1)
                return number::of(static_cast<T>(static_cast<int>(bits % 4001) - 2000) / 48);
            // Arithmetic on a signalling NaN is not portable.
            const T value = number{type, bits}.as<T>();
            return number::of(std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value);
        } else {
            return number::of(static_cast<T>(kind > 3 ? bits % 41 - 20 : bits));
        }
    });
}

numbers random_values(element_type type, std::size_t count, random_engine& random) {
    numbers result(count);
    for (number& value : result) value = random_value(type, random);
    return result;
}

std::vector<numbers> combinations(const std::vector<numbers>& lists) {
    std::size_t rows = 1;
    for (const numbers& list : lists) rows *= list.size();
    std::vector<numbers> columns;
    std::size_t run = 1;
    for (const numbers& list : lists) {
        numbers& column = columns.emplace_back();
        for (std::size_t row = 0; row != rows; ++row)
            column.push_back(list[row / run % list.size()]);
        run *= list.size();
    }
    return columns;
}

testing::AssertionResult same_elements(const numbers& got, const numbers& expected) {
    if (got.size() != expected.size())
        return testing::AssertionFailure() << got.size() << " elements, not " << expected.size();
    std::size_t wrong = 0;
    std::string report;
    for (std::size_t i = 0; i != got.size(); ++i) {
        if (same(got[i], expected[i]) || ++wrong > 5) continue;
        report += "\n  [" + std::to_string(i) + "] is " + describe(got[i]) + ", not " +
                  describe(expected[i]);
    }
    if (wrong == 0) return testing::AssertionSuccess();
    return testing::AssertionFailure() << wrong << " of " << got.size() << " differ:" << report;
}

}  // namespace sinter_test

void sinter::detail::PrintTo(element_type type, std::ostream* out) { *out << to_string(type); }

void sinter::detail::PrintTo(const number& value, std::ostream* out) {
    *out << sinter_test::describe(value);
}
