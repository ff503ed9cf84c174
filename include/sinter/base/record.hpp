#pragma once

// How the element types that are not plain lie in memory.

#include <cstddef>
#include <string>
#include <vector>

#include <sinter/base/element.hpp>

namespace sinter::detail {

/// A value within an element.
struct component {
    element_type type{};
    std::size_t offset = 0;
    std::string path;  ///< In OpenCL C, such as ".position.s1".
};

struct struct_member {
    std::string name;
    element_type type{};
    std::size_t offset = 0;
    std::size_t count = 0;  ///< Of an array's elements; 0 if it is no array.

    friend bool operator==(const struct_member&, const struct_member&) = default;
};

struct struct_description {
    std::string name;
    std::size_t size = 0;
    std::size_t alignment = 0;
    std::vector<struct_member> members;
    bool has_other_members = false;

    friend bool operator==(const struct_description&, const struct_description&) = default;
};

struct record_layout : struct_description {
    std::vector<component> components;  ///< Its plain values, by offset. A plain type is its own.
    /// Its lanes, or its members with each array taken apart. They may be records.
    std::vector<component> parts = {};
    bool has_double = false;

    /// The index of the component that starts at `offset`.
    std::size_t index_at(std::size_t offset) const;
};

inline constexpr std::size_t most_components = 256;

/// Valid until the process ends.
const record_layout& record_of(element_type type);

/// Throws `device_error` if OpenCL would lay the members out differently, or past a limit.
element_type register_struct(struct_description described);

/// Unlike `element_type_of`, it tells one struct from another.
template <element T>
element_type runtime_type() {
    if constexpr (struct_element<T>) {
        static const element_type type = register_struct(sinter_describe(sinter_struct<T>{}));
        return type;
    } else {
        return element_type_of<T>;
    }
}

inline bool needs_double(element_type type) {
    return is_plain(type) ? type == element_type::float64 : record_of(type).has_double;
}

}  // namespace sinter::detail
