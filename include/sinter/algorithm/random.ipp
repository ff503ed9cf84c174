#include <sinter/algorithm/random.hpp>

#include <fmt/format.h>

#include <sinter/base/error.hpp>

namespace sinter::detail {

std::uint64_t random_span(number low, number high, element_type type) {
    __extension__ using int128 = __int128;
    const auto exact = [](number value) {
        return visit_type(value.type,
                          [&]<class T>(T) { return static_cast<int128>(value.as<T>()); });
    };
    const auto fits = [&](int128 value) {
        return exact(convert(number::of(static_cast<std::uint64_t>(value)), type)) == value;
    };
    if (exact(low) >= exact(high) || !fits(exact(low)) || !fits(exact(high) - 1))
        throw range_error(fmt::format("[{}, {}) is empty, or does not fit {}", to_string(low),
                                      to_string(high), to_string(type)));
    return static_cast<std::uint64_t>(exact(high) - exact(low));
}

std::uint64_t random_threshold(double p) {
    if (!(p >= 0 && p <= 1))
        throw range_error(fmt::format("a probability must be from 0 to 1, not {}", p));
    return static_cast<std::uint64_t>(p * 0x1p63);
}

}  // namespace sinter::detail
