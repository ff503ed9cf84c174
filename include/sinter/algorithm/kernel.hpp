#pragma once

#include <array>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>

#include <sinter/algorithm/kernel_arguments.hpp>

namespace sinter {

namespace detail {

class raw_program;

/// `scalars` has the node of each argument that has one. One that the kernel writes is
/// replaced by its new value.
void call_kernel(raw_program& program, const work_size& range, const work_size& group,
                 std::span<raw_argument> arguments, std::span<scalar_handle> scalars);

std::string define_in_opencl(std::initializer_list<element_type> types);

}  // namespace detail

/// OpenCL C that defines these structs and those within them, for a kernel's source or preamble.
/// It does not build on a device that would lay them out differently.
template <struct_element... Structs>
std::string opencl_definitions() {
    return detail::define_in_opencl({detail::runtime_type<Structs>()...});
}

struct kernel_options {
    /// For the OpenCL compiler, such as "-DSTEPS=4 -I shaders -cl-nv-maxrregcount=64".
    std::string build = {};
    /// OpenCL C that comes before the source.
    std::string preamble = {};
    /// Whether each call looks for changes to the kernel's file and to those that it includes.
    bool reload = false;
};

/// A kernel in OpenCL C, called like a function. It is built at its first call on each context.
/// Copies are cheap, and threads may share one.
class kernel {
public:
    kernel(std::string source, std::string name, const kernel_options& options = {});

    /// Throws `io_error`.
    static kernel from_file(const std::filesystem::path& file, std::string name,
                            const kernel_options& options = {});

    // With no move, a kernel always has its source.
    kernel(const kernel&) = default;
    kernel& operator=(const kernel&) = default;
    ~kernel() = default;

    /// The same kernel over that range, which is rounded up to whole work-groups. Without this it
    /// has one work-item for each element of its first array.
    [[nodiscard]] kernel over(const work_size& range, const work_size& group = {}) const {
        kernel result = *this;
        result.range_ = range;
        result.group_ = group;
        return result;
    }

    /// Returns before the kernel has run. What a pointer that is not const receives counts as
    /// written.
    template <kernel_argument... Arguments>
    void operator()(Arguments&&... given) const {
        std::array<detail::scalar_handle, sizeof...(Arguments)> scalars{
            detail::scalar_node_of(given)...};
        std::array<detail::raw_argument, sizeof...(Arguments)> arguments{
            detail::raw_argument_of<Arguments>(std::forward<Arguments>(given))...};
        detail::call_kernel(*program_, range_, group_, arguments, scalars);
        [[maybe_unused]] std::size_t index = 0;
        ((rebind<Arguments>(given, arguments[index], scalars[index]), ++index), ...);
    }

    /// Why the latest edit is not running, or nothing if it is.
    std::string reload_error() const;

private:
    explicit kernel(std::shared_ptr<detail::raw_program> program) : program_(std::move(program)) {}

    template <class T>
    static void rebind(std::remove_reference_t<T>& given, const detail::raw_argument& argument,
                       const detail::scalar_handle& node) {
        if constexpr (detail::writable_scalar<T>)
            if (argument.is_written) given = std::remove_reference_t<T>(node);
    }

    std::shared_ptr<detail::raw_program> program_;
    work_size range_;
    work_size group_;
};

}  // namespace sinter
