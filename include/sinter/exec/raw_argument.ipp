#include <sinter/exec/raw_argument.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sinter/base/error.hpp>
#include <sinter/device/kernel.hpp>

namespace sinter::detail {
namespace {

/// A struct's name in the kernel is the user's choice, so only its size can be compared.
bool is_struct_like(const kernel_parameter& parameter, element_type type) {
    return parameter.lane.empty() && parameter.bytes == size_of(type);
}

/// Only the lanes must agree: a `float4*` may point at floats, and the reverse.
bool points_at(const kernel_parameter& parameter, element_type type) {
    using enum element_type;
    if (parameter.lane_type == type || parameter.bytes == 0) return true;
    if (is_structure(type)) return is_struct_like(parameter, type);
    if (type == boolean) return parameter.lane_type == uint8 || parameter.lane_type == int8;
    if (is_short_float(type))
        return parameter.lane_type == uint16 || (type == float16 && parameter.lane == "half");
    return parameter.lane_type == scalar_of(type);
}

bool takes_value(const kernel_parameter& parameter, element_type type) {
    if (parameter.bytes == 0) return true;
    if (is_structure(type)) return is_struct_like(parameter, type);
    if (!parameter.lane_type || parameter.lanes != lanes_of(type)) return false;
    if (!is_real(type)) return parameter.lane_type == scalar_of(type);
    return is_floating(*parameter.lane_type) || !is_floating(scalar_of(type));
}

bool suits(const kernel_parameter& parameter, const raw_argument& given) {
    using enum kernel_parameter::kind;
    using argument = raw_argument::kind;
    switch (parameter.passes) {
        case value:
            return (given.is == argument::value || given.is == argument::scalar ||
                    given.is == argument::part_value) &&
                   takes_value(parameter, given.type);
        case input_pointer:
        case output_pointer:
            return (given.is == argument::array || given.is == argument::whole ||
                    given.is == argument::scalar) &&
                   points_at(parameter, given.type);
        case local_pointer: return given.is == argument::local && points_at(parameter, given.type);
        default: return false;
    }
}

std::string what_it_takes(const kernel_parameter& parameter) {
    std::string type = parameter.lane;
    if (parameter.bytes == 0)
        type = "any type";
    else if (type.empty())
        type = fmt::format("a struct of {} bytes", parameter.bytes);
    using enum kernel_parameter::kind;
    switch (parameter.passes) {
        case value:
            return "a value of " +
                   (parameter.lanes == 1 ? type : type + fmt::to_string(parameter.lanes));
        case local_pointer: return "sinter::local memory of " + type;
        case opaque: return "an image or a sampler, which no call can give";
        default: return "an array or a device scalar of " + type;
    }
}

std::string what_it_is(const raw_argument& given) {
    std::string type = to_string(given.type);
    if (is_structure(given.type)) type += fmt::format(" ({} bytes)", size_of(given.type));
    using enum raw_argument::kind;
    switch (given.is) {
        case scalar: return "a device scalar of " + type;
        case value: return "a host value of " + type;
        case part_value: return "a number of this_part";
        case local: return "local memory of " + type;
        default: return "an array of " + type;
    }
}

std::string declaration_of(const kernel_parameter& parameter) {
    return parameter.declared_type + ' ' + parameter.name;
}

[[noreturn]] void throw_argument_count(const kernel& work, std::size_t given) {
    std::vector<std::string> list;
    for (const kernel_parameter& next : work.parameters()) list.push_back(declaration_of(next));
    throw error(fmt::format(
        "{}({}) takes {} arguments and was given {}; {}", work.name(), fmt::join(list, ", "),
        list.size(), given,
        given < list.size() ? "the first one missing is " + work.parameters()[given].name
                            : fmt::format("argument {} is the first too many", list.size() + 1)));
}

}  // namespace

void match_arguments(const kernel& work, std::span<raw_argument> arguments) {
    const std::vector<kernel_parameter>& parameters = work.parameters();
    if (arguments.size() != parameters.size()) throw_argument_count(work, arguments.size());
    for (std::size_t k = 0; k != arguments.size(); ++k) {
        raw_argument& given = arguments[k];
        if (!suits(parameters[k], given))
            throw error(fmt::format("{} takes {}, but was given {}", describe_argument(work, k),
                                    what_it_takes(parameters[k]), what_it_is(given)));
        if (parameters[k].passes != kernel_parameter::kind::output_pointer) continue;
        if (!given.is_writable)
            throw error(fmt::format(
                "{} may be written, but was given something const, a view or an expression; "
                "declare the parameter const, or give an array or a scalar that can change",
                describe_argument(work, k)));
        given.is_written = true;
    }
}

std::string describe_argument(const kernel& work, std::size_t index) {
    return fmt::format("argument {} of {} ({})", index + 1, work.name(),
                       declaration_of(work.parameters()[index]));
}

void set_number(kernel& work, unsigned index, number value) {
    const element_type type = work.parameters()[index].lane_type.value_or(value.type);
    try {
        if (type != value.type)
            value = is_floating(type) ? convert(value, type) : convert_exactly(value, type);
    } catch (const range_error&) {
        throw range_error(fmt::format("{} cannot hold {}; give the parameter a wider type",
                                      describe_argument(work, index), to_string(value)));
    }
    work.set_bytes(index, &value.bits, size_of(type));
}

}  // namespace sinter::detail
