#include <sinter/base/number.hpp>

#include <fmt/format.h>

#include <sinter/base/error.hpp>
#include <sinter/base/record.hpp>

namespace sinter::detail {
namespace {

bool is_negative(number value) { return convert(value, element_type::float64).as<double>() < 0; }

}  // namespace

number convert(number value, element_type type) {
    if (value.type == type) return value;
    return visit_type(value.type, [&]<class From>(From) {
        return visit_type(
            type, [&]<class To>(To) { return number::of(saturating_cast<To>(value.as<From>())); });
    });
}

number convert_exactly(number value, element_type type) {
    const number result = convert(value, type);
    if (convert(result, value.type).bits == value.bits && is_negative(result) == is_negative(value))
        return result;
    throw range_error(fmt::format(
        "the scalar {} does not fit {}, the type that it takes beside this array; cast the array",
        to_string(value), to_string(type)));
}

std::string to_string(number value) {
    return visit_type(value.type, [&]<class T>(T) { return fmt::format("{}", value.as<T>()); });
}

std::string to_string(element_type type) { return record_of(type).name; }

}  // namespace sinter::detail
