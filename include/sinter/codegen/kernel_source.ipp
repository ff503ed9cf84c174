#include <sinter/codegen/kernel_source.hpp>

#include <fmt/format.h>

#include <sinter/codegen/call.hpp>
#include <sinter/codegen/library.hpp>
#include <sinter/codegen/sweep.hpp>

namespace sinter::detail {

kernel_source generate(const program& work, const statement& kernel, const policy& target) {
    emitter out(work, kernel, target);
    emit_sweep(out);

    const auto [structure, parameters] = out.arguments.close();
    const std::string code = fmt::format(
        "{}{}\n__attribute__((reqd_work_group_size({}, 1, 1)))\nkernel void {}({}) {{\n{}}}\n",
        library_for(out.body.text(), target) + user_definitions(out), structure, target.group_size,
        generated_kernel_name, parameters, out.body.text());

    kernel_source result;
    if (code.find("double") != code.npos)
        result.text += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    if (!target.contract) result.text += "#pragma OPENCL FP_CONTRACT OFF\n";
    result.text += code;
    result.cover = out.cover;
    result.has_teams = work.team_among(out.ids) != loop_kind::serial;
    result.is_strided = out.is_strided;
    for (const node_id id : out.ids)
        if (work.nodes[id].code == op::loop)
            result.loop_counts.push_back(work.nodes[work.nodes[id].operands[0]].origin());
    result.lanes = static_cast<std::int64_t>(out.lanes);
    result.work = static_cast<std::int64_t>(kernel_limits::taken_by(work.nodes, out.ids).work);
    if (calls_a_loop(work.nodes, out.ids)) result.work += tuning::loop_work;
    for (const buffer_parameter& buffer : out.arguments.buffers)
        result.bytes_per_position += static_cast<std::int64_t>(size_of(buffer.type));
    result.arguments = std::move(out.arguments);
    return result;
}

}  // namespace sinter::detail
