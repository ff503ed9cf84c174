#pragma once

#include <span>
#include <string>

#include <sinter/base/number.hpp>
#include <sinter/exec/storage_handle.hpp>
#include <sinter/exec/work_size.hpp>

namespace sinter::detail {

class kernel;

/// What a call gives for one parameter of a user's kernel, with its C++ type erased.
struct raw_argument {
    enum class kind : std::uint8_t {
        array,       ///< `data`, of which each part gets its share.
        whole,       ///< `data`, of which each part gets all.
        scalar,      ///< A device scalar. It becomes `whole` or `value` before the launch.
        value,       ///< `bytes`, or if that is null, `value`.
        part_value,  ///< `of_part`.
        local,       ///< `count` elements.
    };

    kind is = kind::value;
    element_type type{};
    bool is_writable = false;
    bool is_written = false;  ///< Set by `match_arguments`.
    this_part of_part{};
    storage_handle data = {};
    number value = {};  ///< Converts to the type of its parameter.
    const void* bytes = nullptr;
    std::size_t count = 0;
};

/// Throws `error`, naming the argument, unless each suits its parameter. Marks those written.
void match_arguments(const kernel& work, std::span<raw_argument> arguments);

/// "argument 2 of scale (float* x)"
std::string describe_argument(const kernel& work, std::size_t index);

/// Converts a number to its parameter's type and sets it. Throws `range_error` if it does not fit.
void set_number(kernel& work, unsigned index, number value);

}  // namespace sinter::detail
