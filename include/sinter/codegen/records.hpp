#pragma once

// Element types as users' OpenCL C sees them.

#include <span>
#include <string>
#include <vector>

#include <sinter/base/element_type.hpp>

namespace sinter::detail {

/// A struct goes by its own name, or by one that no other struct and no generated code has.
enum class struct_names : std::uint8_t { own, unique };

/// As it lies in memory. `bool` is `uchar`, `bfloat16` is `ushort`, and `std::complex<float>` is
/// `float2`.
std::string opencl_name(element_type type, struct_names names = struct_names::own);

/// The definitions of the structs among the types and within them, each with a check that fails the
/// build if the device's layout is not the host's.
std::string opencl_definitions(std::span<const element_type> types,
                               struct_names names = struct_names::own);

/// Those structs, inner ones first.
std::vector<element_type> structs_within(std::span<const element_type> types);

}  // namespace sinter::detail
