#pragma once

#include <sinter/device/impl/opencl.hpp>
#include <sinter/device/kernel_parameter.hpp>

#include <string>
#include <vector>

// OpenCL describes parameters only for a program built from source. So the description is taken
// then, as text that goes to the disk cache with the binary.

namespace sinter::detail {

/// Describes every kernel of a program that was just built from that source with those options.
std::string make_parameter_table(const cl::Context& context, const device& target,
                                 cl::Program& program, const std::string& source,
                                 const std::string& options);

std::vector<kernel_parameter> parameters_in(const std::string& table, const std::string& kernel);

}  // namespace sinter::detail
