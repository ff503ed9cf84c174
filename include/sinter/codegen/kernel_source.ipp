#include <sinter/codegen/kernel_source.hpp>

#include <fmt/format.h>
#include <algorithm>

#include <sinter/codegen/library.hpp>
#include <sinter/codegen/memory.hpp>
#include <sinter/codegen/reduction.hpp>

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
    if (std::ranges::any_of(out.ids, [&](node_id id) { return out.work.reducers.contains(id); }))
        accumulator::declare_team_memory(out);
    whole_reductions reductions(out);
    const lane_type index{out.index_type, out.lanes};
    out.body.add(sweep_of_chunk, {{"I", index.scalar().name()},
                                  {"chunk", out.launch(launch_value::chunk)},
                                  {"count", out.launch(launch_value::count)},
                                  {"lanes", fmt::to_string(out.lanes)},
                                  {"step", fmt::to_string(out.lanes * out.target.group_size)}});
    const std::string first = "(" + out.launch(launch_value::first) + " + i)";
    out.position = {"(" + first + " + " + lane_numbers(index) + ")", index, lane_run{first, "1"}};
    const std::string live =
        fmt::format("({} < (int)(end - i))", lane_numbers(index.with(element_type::int32)));

    out.open_scope();
    const auto is_store = [&](const output& next) { return !out.work.is_whole_reduction(next); };
    for (const output& written : out.kernel.outputs)
        if (is_store(written)) out.value(written.value);
    reductions.add_element(fmt::format("i + {} <= end", out.lanes), live);
    for (const check& tested : out.kernel.checks) emit_check(out, tested, live);
    for (const output& written : out.kernel.outputs)
        if (is_store(written)) emit_store(out, written);
    out.close_scope();
    out.body.add("}");
    reductions.finish();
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
