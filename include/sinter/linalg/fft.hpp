#pragma once

// Discrete Fourier transforms on VkFFT, with NumPy's layout and scaling. Link `sinter::vkfft`.

#if !__has_include(<vkFFT.h>)
#error "fft needs VkFFT: install it (libvkfft-dev), rebuild Sinter, link sinter::vkfft"
#endif

#include <optional>

#include <sinter/algorithm/reduce.hpp>
#include <sinter/expr/complex.hpp>
#include <sinter/expr/stencil.hpp>

namespace sinter {
namespace detail {

enum class fft_kind : std::uint8_t { fft, ifft, rfft, irfft };

/// `source` is real for `rfft`, and otherwise complex. `length` is for `irfft`.
storage_handle fourier_transform(fft_kind kind, const storage_handle& source,
                                 std::span<const int> axes, std::optional<std::int64_t> length);

/// Integers are transformed as `double`, and the short floating types as `float`.
template <class Value>
using fft_real = scalar_type<real_type_of<computed_type<value_type_of<Value>>>>;

template <fft_kind Kind, class Value, std::size_t Count>
auto transformed(const Value& value, axis<Count> along, std::optional<std::int64_t> length = {}) {
    static_assert(Count != 0 && Count <= Value::rank, "name from one axis up to all of them");
    using real = fft_real<Value>;
    using input = std::conditional_t<Kind == fft_kind::rfft, real, std::complex<real>>;
    using output = std::conditional_t<Kind == fft_kind::irfft, real, std::complex<real>>;
    const auto run = [&](const array<input, Value::rank>& source) {
        return array<output, Value::rank>(
            fourier_transform(Kind, source.storage(), along.list, length));
    };
    if constexpr (std::same_as<Value, array<input, Value::rank>>)
        return run(value);
    else
        return run(eval(cast<input>(value)));
}

/// Rolls each axis by half its extent, in the direction of `sign`.
template <class Value, std::size_t Count>
auto rolled_by_half(const Value& value, axis<Count> along, std::int64_t sign) {
    const extents shape = value.extents();
    const unsigned chosen = checked_axes(along.list, shape);
    index_list<Value::rank> offsets{};
    for (std::size_t k = 0; k != Value::rank; ++k)
        if ((chosen >> k & 1U) != 0) offsets[k] = -sign * (shape[k] / 2);
    return neighbor(value, offsets, edge::wrap);
}

template <std::size_t... Axes>
axis<sizeof...(Axes)> all_axes(std::index_sequence<Axes...> /*unused*/) {
    return axis<sizeof...(Axes)>(Axes...);
}

}  // namespace detail

/// An array, view or expression of real or complex numbers.
template <class Value>
concept fft_operand = shaped_operand<Value> && (real_operand<Value> || complex_operand<Value>);

/// A new complex array: the transform along the given axes, or the last. The rest are batches.
template <fft_operand Value, std::size_t Count = 1>
auto fft(const Value& value, axis<Count> along = axis{-1}) {
    return detail::transformed<detail::fft_kind::fft>(value, along);
}

/// Undoes `fft`, and so divides by the number of points.
template <fft_operand Value, std::size_t Count = 1>
auto ifft(const Value& value, axis<Count> along = axis{-1}) {
    return detail::transformed<detail::fft_kind::ifft>(value, along);
}

/// `fft` of real numbers, with only the first `n / 2 + 1` frequencies of the axis named last.
template <fft_operand Value, std::size_t Count = 1>
auto rfft(const Value& value, axis<Count> along = axis{-1}) {
    static_assert(real_operand<Value>, "rfft takes real numbers; use fft, or pass real(z)");
    return detail::transformed<detail::fft_kind::rfft>(value, along);
}

/// Undoes `rfft` of an even length: `m` frequencies give `2 * (m - 1)` real numbers.
template <fft_operand Value, std::size_t Count = 1>
auto irfft(const Value& value, axis<Count> along = axis{-1}) {
    return detail::transformed<detail::fft_kind::irfft>(value, along);
}

/// Gives `length` real numbers. Surplus frequencies are dropped, and missing ones are zero.
template <fft_operand Value, std::integral Length, std::size_t Count = 1>
auto irfft(const Value& value, Length length, axis<Count> along = axis{-1}) {
    return detail::transformed<detail::fft_kind::irfft>(value, along, detail::signed_index(length));
}

/// The frequency of each element of `fft` of `count` samples, in cycles per unit of `spacing`.
/// Lazy.
template <std::integral Count, std::floating_point T = double>
auto fftfreq(Count count, T spacing = 1) {
    const std::int64_t n = detail::signed_index(count);
    const auto cycles = where(index() < (n + 1) / 2, index(), index() - n);
    return detail::with_shape<1>(cast<T>(cycles) / (static_cast<T>(n) * spacing), {n});
}

/// The same for `rfft`.
template <std::integral Count, std::floating_point T = double>
auto rfftfreq(Count count, T spacing = 1) {
    const std::int64_t n = detail::make_extents(count).size();
    return cast<T>(arange(n / 2 + 1)) / (static_cast<T>(n) * spacing);
}

/// Moves frequency zero to the middle of the given axes, or of all. Lazy.
template <shaped_operand Value, std::size_t Count = Value::rank>
auto fftshift(const Value& value,
              axis<Count> along = detail::all_axes(std::make_index_sequence<Count>())) {
    return detail::rolled_by_half(value, along, 1);
}

/// Undoes `fftshift`.
template <shaped_operand Value, std::size_t Count = Value::rank>
auto ifftshift(const Value& value,
               axis<Count> along = detail::all_axes(std::make_index_sequence<Count>())) {
    return detail::rolled_by_half(value, along, -1);
}

}  // namespace sinter
