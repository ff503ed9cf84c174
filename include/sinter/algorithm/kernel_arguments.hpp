#pragma once

#include <cstddef>
#include <type_traits>

#include <sinter/exec/raw_argument.hpp>
#include <sinter/expr/array.hpp>
#include <sinter/expr/scalar.hpp>

// What a `kernel` can be called with.

namespace sinter {

/// That many elements of local memory for each work-group.
template <element T>
struct local {
    explicit local(std::size_t elements) : count(elements) {}

    std::size_t count;
};

/// The result of `whole`.
struct whole_array {
    detail::raw_argument argument;
};

namespace detail {

template <class T>
inline constexpr bool is_local_memory = false;
template <class T>
inline constexpr bool is_local_memory<local<T>> = true;

template <class T>
concept device_scalar = requires { typename std::remove_cvref_t<T>::is_sinter_scalar; };

template <class T>
concept stored_array = std::same_as<std::remove_cvref_t<T>, array_for<std::remove_cvref_t<T>>>;

/// Writing to a temporary scalar would be lost.
template <class T>
concept writable_scalar = device_scalar<T> && std::is_lvalue_reference_v<T> &&
                          !std::is_const_v<std::remove_reference_t<T>>;

template <operand T>
element_type runtime_type_of() {
    return runtime_type<value_type_of<T>>();
}

/// What a call holds beside the argument: a device scalar's node, or an array's element that is
/// too large for a `number`.
template <class T>
scalar_handle scalar_node_of(const T& given) {
    if constexpr (device_scalar<T>) {
        return given.node();
    } else if constexpr (host_scalar<T> && !element<T>) {
        if constexpr (!is_real(type_of<T>)) return scalar<value_type_of<T>>(given).node();
    }
    return {};
}

template <class T>
raw_argument raw_value_of(const T& given) {
    using value_type = value_type_of<T>;
    if constexpr (is_real(type_of<T>)) {
        const number value =
            number::of(static_cast<scalar_type<value_type>>(static_cast<value_type>(given)));
        return {.type = value.type, .value = value};
    } else if constexpr (element<T>) {
        return {.type = runtime_type<T>(), .bytes = &given};
    } else {
        return {.type = runtime_type<value_type>()};
    }
}

template <class T>
raw_argument raw_argument_of(T&& given) {
    using kind = raw_argument::kind;
    using plain = std::remove_cvref_t<T>;
    if constexpr (std::same_as<plain, whole_array>) {
        return given.argument;
    } else if constexpr (std::same_as<plain, this_part>) {
        return {.is = kind::part_value, .type = element_type::int64, .of_part = given};
    } else if constexpr (is_local_memory<plain>) {
        return []<class Element>(const local<Element>& memory) -> raw_argument {
            return {.is = kind::local, .type = runtime_type<Element>(), .count = memory.count};
        }(given);
    } else if constexpr (device_scalar<T>) {
        return {
            .is = kind::scalar, .type = runtime_type_of<T>(), .is_writable = writable_scalar<T>};
    } else if constexpr (host_scalar<T>) {
        return raw_value_of(given);
    } else if constexpr (stored_array<T>) {
        return {.is = kind::array,
                .type = runtime_type_of<T>(),
                .is_writable = !std::is_const_v<std::remove_reference_t<T>>,
                .data = given.storage()};
    } else {
        return {.is = kind::array, .type = runtime_type_of<T>(), .data = eval(given).storage()};
    }
}

}  // namespace detail

/// Gives a kernel all of an array on every part, in place of the part's share.
template <shaped_operand Array>
whole_array whole(Array&& values) {
    whole_array result{detail::raw_argument_of(std::forward<Array>(values))};
    result.argument.is = detail::raw_argument::kind::whole;
    return result;
}

template <class T>
concept kernel_argument =
    shaped_operand<T> || single_value<T> || detail::is_local_memory<std::remove_cvref_t<T>> ||
    std::same_as<std::remove_cvref_t<T>, whole_array> ||
    std::same_as<std::remove_cvref_t<T>, this_part>;

}  // namespace sinter
