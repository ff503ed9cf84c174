#include <sinter/codegen/kernel_source.hpp>

#include <fmt/format.h>

#include <sinter/codegen/library.hpp>
#include <sinter/codegen/memory.hpp>

namespace sinter::detail {
namespace {

// Both shapes give each work-group a contiguous chunk. A GPU's work-items interleave within it, so
// that their accesses coalesce; a CPU's group is one work-item.
constexpr std::string_view sweep_of_chunk = R"(
    const {I} start = ({I})get_group_id(0) * {chunk};
    const {I} end = min(start + {chunk}, {count});
    #pragma unroll 1
    for ({I} i = start + ({I})get_local_id(0) * {lanes}; i < end; i += {step}) {
)";

void emit_sweep(emitter& out) {
    const lane_type mask{element_type::boolean, out.lanes};
    out.body.add(sweep_of_chunk, {{"I", lane_type{out.index_type}.name()},
                                  {"chunk", out.launch(launch_value::chunk)},
                                  {"count", out.launch(launch_value::count)},
                                  {"lanes", fmt::to_string(out.lanes)},
                                  {"step", fmt::to_string(out.lanes * out.target.group_size)}});
    emit_effects(out, fmt::format("({} < (int)(end - i))", lane_numbers(mask)));
    out.body.add("}");
}

}  // namespace

kernel_source generate(const program& work, const statement& kernel, const policy& target) {
    emitter out(work, kernel, target);
    emit_sweep(out);

    const auto [structure, parameters] = out.arguments.close();
    const std::string code = fmt::format(
        "{}{}\n__attribute__((reqd_work_group_size({}, 1, 1)))\nkernel void {}({}) {{\n{}}}\n",
        library_for(out.body.text(), target), structure, target.group_size, generated_kernel_name,
        parameters, out.body.text());

    kernel_source result;
    if (code.find("double") != code.npos)
        result.text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    if (!target.contract) result.text += "#pragma OPENCL FP_CONTRACT OFF\n";
    result.text += code;
    result.lanes = static_cast<std::int64_t>(out.lanes);
    result.work = static_cast<std::int64_t>(kernel_limits::taken_by(work.nodes, out.ids).work);
    for (const buffer_parameter& buffer : out.arguments.buffers)
        result.bytes_per_position += static_cast<std::int64_t>(size_of(buffer.type));
    result.arguments = std::move(out.arguments);
    return result;
}

}  // namespace sinter::detail
