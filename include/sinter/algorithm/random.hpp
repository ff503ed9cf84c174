#pragma once

#include <concepts>
#include <cstdint>

#include <sinter/expr/array.hpp>
#include <sinter/expr/sequences.hpp>

namespace sinter {

namespace detail {

template <class Bits>
using random_terminal = terminal<simple_leaf<term_kind::random, Bits, 0, random_stream>>;

template <class Value, std::integral... Sizes>
auto sized_if_given(const Value& value, Sizes... sizes) {
    if constexpr (sizeof...(Sizes) == 0)
        return value;
    else
        return with_shape<sizeof...(Sizes)>(value, make_extents(sizes...));
}

/// `high - low`. Throws `range_error` unless it is positive and both ends suit the type.
std::uint64_t random_span(number low, number high, element_type type);

/// p * 2^63. Throws `range_error` unless p is from 0 to 1.
std::uint64_t random_threshold(double p);

/// Walker's alias method: outcome k stands if 32 random bits are below its threshold, and otherwise
/// gives way to its alias. An entry is `alias << 32 | threshold`.
std::vector<std::uint64_t> alias_table(std::vector<double> weights);

}  // namespace detail

/// Weights, prepared for `rng::discrete` on a context. They must be finite, not negative and not
/// all 0.
struct discrete_table {
    template <host_range Weights>
    explicit discrete_table(const Weights& weights) : discrete_table(default_context(), weights) {}

    template <host_range Weights>
    discrete_table(const context& devices, const Weights& weights)
        : entries(devices,
                  detail::alias_table({std::ranges::begin(weights), std::ranges::end(weights)})) {}

    vector<std::uint64_t> entries;
};

/// Makes lazy random expressions. Each call takes the next stream, and a value depends only on the
/// seed, the stream and its row-major position: not on the devices, nor on `fuse`.
///
/// Every function may be given a shape; without one it takes that of its surroundings.
class rng {
    // These come first because their return types are deduced.

    /// For a distribution that needs two draws.
    static std::uint64_t twin_of(std::uint64_t stream) {
        return stream ^ (std::uint64_t{1} << 63U);
    }

    template <class T>
    using bits_for = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

    template <class Bits>
    detail::random_terminal<Bits> draw(std::uint64_t stream, bool is_paired = false) const {
        return {{{{{seed_, stream, is_paired}}}}};
    }

    /// A float from 32 bits, or a double from 64. Converting a signed integer is the faster
    /// instruction.
    template <class Bits>
    static auto unit(const Bits& drawn) {
        if constexpr (sizeof(typename Bits::value_type) == 4)
            return cast<float>(cast<std::int32_t>(drawn >> 8)) * 0x1p-24F;
        else
            return cast<double>(cast<std::int64_t>(drawn >> 11)) * 0x1p-53;
    }

    /// In (0, 1], and from every bit, so that a logarithm of it has a long tail.
    template <class Bits>
    static auto open_unit(const Bits& drawn) {
        if constexpr (sizeof(typename Bits::value_type) == 4)
            return (cast<float>(drawn) + 0.5F) * 0x1p-32F;
        else
            return (cast<double>(drawn) + 0.5) * 0x1p-64;
    }

    /// The whole part of span times a random fraction, which has 32 bits or more beyond the span's.
    template <bool IsWide>
    auto below(std::uint64_t span, std::uint64_t stream) const {
        const auto high = draw<std::uint64_t>(stream);
        if constexpr (IsWide) {
            const auto low = mul_hi(draw<std::uint64_t>(twin_of(stream)), span);
            return mul_hi(high, span) + (high * span + low < low);
        } else {
            return mul_hi(high, span);
        }
    }

public:
    explicit rng(std::uint64_t seed = 0, std::uint64_t first_stream = 0)
        : seed_(seed), stream_(first_stream) {}

    /// The generator's own output, as `uint32_t` or `uint64_t`.
    template <std::unsigned_integral T, std::integral... Sizes>
        requires(sizeof(T) >= 4)
    auto bits(Sizes... shape) {
        return detail::sized_if_given(draw<T>(stream_++), shape...);
    }

    /// In [0, 1).
    template <std::floating_point T = double, std::integral... Sizes>
    auto uniform(Sizes... shape) {
        return detail::sized_if_given(unit(draw<bits_for<T>>(stream_++)), shape...);
    }

    /// Mean 0 and variance 1, by the Box-Muller transform.
    template <std::floating_point T = double, std::integral... Sizes>
    auto normal(Sizes... shape) {
        const std::uint64_t stream = stream_++;
        if constexpr (sizeof(T) == 4) {
            // Neighbours are the cosine and the sine of one point, which halves most of the work.
            const auto both = draw<std::uint64_t>(stream, true);
            const auto radius = sqrt(-2 * log(open_unit(cast<std::uint32_t>(both >> 32))));
            const auto turns =
                2 * unit(cast<std::uint32_t>(both)) - cast<T>(cast<int>(index()) & 1) * 0.5F;
            return detail::sized_if_given(radius * cospi(turns), shape...);
        } else {
            const auto radius = sqrt(-2 * log(open_unit(draw<bits_for<T>>(stream))));
            return detail::sized_if_given(
                radius * cospi(2 * unit(draw<bits_for<T>>(twin_of(stream)))), shape...);
        }
    }

    /// Mean 1.
    template <std::floating_point T = double, std::integral... Sizes>
    auto exponential(Sizes... shape) {
        return detail::sized_if_given(0 - log(open_unit(draw<bits_for<T>>(stream_++))), shape...);
    }

    /// From `low` up to but without `high`.
    template <std::integral T = std::int64_t, std::integral Low, std::integral High,
              std::integral... Sizes>
    auto integers(Low low, High high, Sizes... shape) {
        const std::uint64_t span = detail::random_span(
            detail::number::of(low), detail::number::of(high), detail::element_type_of<T>);
        const auto offset = below<sizeof(T) == 8>(span, stream_++);
        return detail::sized_if_given(cast<T>(offset + static_cast<std::uint64_t>(low)), shape...);
    }

    /// `true` with probability `p`, which may be an expression.
    template <operand Probability, std::integral... Sizes>
    auto bernoulli(const Probability& p, Sizes... shape) {
        if constexpr (host_scalar<Probability>) {
            const std::uint64_t threshold = detail::random_threshold(static_cast<double>(p));
            return detail::sized_if_given((draw<std::uint64_t>(stream_++) >> 1) < threshold,
                                          shape...);
        } else {
            return detail::sized_if_given(
                unit(draw<bits_for<typename Probability::value_type>>(stream_++)) < p, shape...);
        }
    }

    /// An index into `weights`, as `int64_t`, with a probability in proportion to its weight. Keep
    /// the table to draw from it again without sending it again.
    template <std::integral... Sizes>
    auto discrete(const discrete_table& table, Sizes... shape) {
        const std::uint64_t stream = stream_++;
        const auto outcome =
            mul_hi(draw<std::uint64_t>(stream), std::uint64_t{table.entries.size()});
        const auto entry = table.entries[outcome];
        const auto stands = draw<std::uint32_t>(twin_of(stream)) < cast<std::uint32_t>(entry);
        return detail::sized_if_given(cast<std::int64_t>(where(stands, outcome, entry >> 32)),
                                      shape...);
    }

    template <host_range Weights = std::initializer_list<double>, std::integral... Sizes>
    auto discrete(const Weights& weights, Sizes... shape) {
        return discrete(discrete_table(weights), shape...);
    }

private:
    std::uint64_t seed_;
    std::uint64_t stream_;
};

}  // namespace sinter
