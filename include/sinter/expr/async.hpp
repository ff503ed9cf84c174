#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <vector>

#include <sinter/exec/future.hpp>
#include <sinter/exec/pinned_allocator.hpp>
#include <sinter/expr/array.hpp>

// Transfers that overlap kernels and each other. Among statements, each takes effect where it is
// called; only the host memory must be left alone until its future has been waited for.

namespace sinter {

/// Contiguous `T`s that outlive the call: a span, or a container that is not a temporary.
template <class Range, class T>
concept lasting_host_memory = std::convertible_to<Range, std::span<T>> && requires(Range&& host) {
    std::ranges::begin(std::forward<Range>(host));
};

namespace detail {

/// These throw `shape_error` unless the operand has `size` elements.
transfer_handle start_upload(const term& target, const void* host, std::size_t size);
transfer_handle start_download(const term& source, void* host, std::size_t size);

}  // namespace detail

/// Fills an array or a view in row-major order. Later statements see the new values.
template <assignable Target, lasting_host_memory<const detail::value_type_of<Target>> Range>
future<> from_host_async(Target&& target, Range&& host) {
    const std::span<const detail::value_type_of<Target>> values = host;
    const auto& tree = target.capture();
    return {detail::start_upload(detail::terms_of(tree).root(), values.data(), values.size()),
            [] {}};
}

/// Reads an array, a view or an expression as it is now. Later statements may overwrite it.
template <shaped_operand Source, lasting_host_memory<detail::value_type_of<Source>> Range>
future<> to_host_async(const Source& source, Range&& host) {
    const std::span<detail::value_type_of<Source>> values = host;
    const auto& tree = source.capture();
    return {detail::start_download(detail::terms_of(tree).root(), values.data(), values.size()),
            [] {}};
}

/// The same into a new vector, which `get` returns.
template <shaped_operand Source>
future<std::vector<detail::value_type_of<Source>>> to_host_async(const Source& source) {
    using value = detail::value_type_of<Source>;
    // A `std::vector<bool>` has no bytes to read into.
    using stored = std::conditional_t<std::is_same_v<value, bool>, unsigned char, value>;
    const auto host = std::make_shared<std::vector<stored>>(source.size());
    const auto& tree = source.capture();
    return {detail::start_download(detail::terms_of(tree).root(), host->data(), host->size()),
            [host]() -> std::vector<value> {
                if constexpr (std::is_same_v<value, bool>)
                    return {host->begin(), host->end()};
                else
                    return std::move(*host);
            }};
}

}  // namespace sinter
