#pragma once

#include <sinter/algorithm/library_function.hpp>
#include <sinter/algorithm/reduce.hpp>
#include <sinter/expr/sequences.hpp>

namespace sinter {

namespace detail {

/// `int64_t (first, starts, text[], pattern[])`: the first match among that many starts, or the
/// size of the text.
std::uint32_t search_function(element_type type);

/// Up to this length, a pattern is compared at every start.
inline constexpr std::int64_t longest_plain_pattern = 16;

}  // namespace detail

/// The first row-major position at which the elements `==` those of `pattern`, or the size if there
/// is none. An empty pattern is at 0.
template <shaped_operand Value, shaped_operand Pattern>
scalar<std::int64_t> search(const Value& value, const Pattern& pattern) {
    using type =
        detail::cpp_type<detail::common_type(detail::type_of<Value>, detail::type_of<Pattern>),
                         detail::value_type_of<Value>>;
    const auto size = static_cast<std::int64_t>(value.size());
    const auto length = static_cast<std::int64_t>(pattern.size());
    if (length == 0 || length > size) return scalar<std::int64_t>(length == 0 ? 0 : size);
    static const std::uint32_t number = detail::search_function(detail::runtime_type<type>());
    const std::int64_t starts = length > detail::longest_plain_pattern ? length : 1;
    return min(detail::call_library<std::int64_t>(number, arange(0, size - length + 1, starts),
                                                  starts, detail::as_table<type>(value),
                                                  detail::as_table<type>(pattern)));
}

}  // namespace sinter
