#include <sinter/algorithm/kernel.hpp>

#include <fmt/format.h>
#include <optional>

#include <sinter/base/error.hpp>
#include <sinter/codegen/records.hpp>
#include <sinter/exec/raw_launch.hpp>
#include <sinter/expr/evaluate.hpp>

namespace sinter {
namespace detail {
namespace {

context context_of_scalars(std::span<const scalar_handle> scalars) {
    for (const scalar_handle& node : scalars)
        if (node && is_on_device(node->root())) return context_for(node->root());
    return default_context();
}

/// A pointer gets an element on the device, and a value is read, which waits.
void place_scalar(const context& owner, const kernel_parameter& parameter,
                  const scalar_handle& node, raw_argument& argument) {
    if (parameter.passes == kernel_parameter::kind::value) {
        argument.is = raw_argument::kind::value;
        if (is_plain(argument.type))
            argument.value = node->value();
        else if (is_short_float(argument.type))
            argument.value =
                make_scalar({.kind = term_kind::cast, .type = element_type::float32}, {node})
                    ->value();
        else
            argument.bytes = node->record().data();
        return;
    }
    argument.is = raw_argument::kind::whole;
    argument.data = node->element();
    if (argument.data && !argument.is_written) return;
    // Scalars never change, so the kernel writes a copy.
    if (!argument.data || argument.data->owner == owner)
        assign(argument.data = make_storage(owner, argument.type, {}), node->root());
}

}  // namespace

void call_kernel(raw_program& program, const work_size& range, const work_size& group,
                 std::span<raw_argument> arguments, std::span<scalar_handle> scalars) {
    const auto first = std::ranges::find_if(
        arguments, [](const raw_argument& given) { return given.data != nullptr; });
    std::optional<context> of_scalars;
    const context& owner = first != arguments.end()
                               ? first->data->owner
                               : of_scalars.emplace(context_of_scalars(scalars));

    const part_kernels kernels = program.prepare(owner.state(), arguments);
    const kernel& work = *kernels.front();
    for (std::size_t k = 0; k != arguments.size(); ++k) {
        raw_argument& given = arguments[k];
        if (scalars[k]) place_scalar(owner, work.parameters()[k], scalars[k], given);
        if (given.is != raw_argument::kind::array && given.is != raw_argument::kind::whole)
            continue;
        if (!given.data)
            throw shape_error(fmt::format("{} is an array with no shape yet; give it one first",
                                          describe_argument(work, k)));
        if (given.data->owner != owner)
            throw device_error(fmt::format(
                "{} is on another context than the call's first array; bring it over with copy()",
                describe_argument(work, k)));
    }

    launch_raw(owner.state(), kernels, range, group, arguments);
    for (std::size_t k = 0; k != arguments.size(); ++k)
        if (scalars[k] && arguments[k].is_written)
            scalars[k] = std::make_shared<scalar_node>(arguments[k].data);
}

std::string define_in_opencl(std::initializer_list<element_type> types) {
    return opencl_definitions(std::span(types));
}

}  // namespace detail

kernel::kernel(std::string source, std::string name, const kernel_options& options)
    : kernel(std::make_shared<detail::raw_program>(
          detail::raw_source(std::move(source), {}, options.preamble, options.build),
          std::move(name), options.reload)) {}

kernel kernel::from_file(const std::filesystem::path& file, std::string name,
                         const kernel_options& options) {
    if (file.empty()) throw io_error(fmt::format("the path of the kernel {} is empty", name));
    return kernel(std::make_shared<detail::raw_program>(
        detail::raw_source({}, file, options.preamble, options.build), std::move(name),
        options.reload));
}

std::string kernel::reload_error() const { return program_->reload_error(); }

}  // namespace sinter
