#include <sinter/codegen/layout.hpp>

#include <algorithm>

namespace sinter::detail {

bool allows_padding(const program& work, std::span<const node_id> ids) {
    return std::ranges::none_of(ids, [&](node_id id) {
        const node next = work.nodes[id];
        return next.code == op::call ||
               (next.code == op::array && (next.detail & array_unpadded) != 0);
    });
}

layout layout_of(const program& work, const statement& kernel, std::span<const node_id> ids) {
    const loop_kind team = work.team_among(ids);
    if (team == loop_kind::team_for_position) return layout::teams;
    layout result = team == loop_kind::team_for_row ? layout::tiles : layout::plain;
    for (const output& written : kernel.outputs)
        if (!work.overwrites(written)) result = std::max(result, layout::flat);
    for (const node_id id : ids) {
        const node next = work.nodes[id];
        if (next.code == op::row || next.code == op::column) return layout::tiles;
        if (next.code == op::access && next.operands[1] != no_node)
            result = std::max(result, layout::flat);
    }
    return allows_padding(work, ids) ? result : std::max(result, layout::flat);
}

}  // namespace sinter::detail
