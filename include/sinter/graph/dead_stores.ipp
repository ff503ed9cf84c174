#include <sinter/graph/dead_stores.hpp>

#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace sinter::detail {

last_readers remove_dead_stores(program& work) {
    std::unordered_map<node_id, std::optional<std::size_t>> readers;
    const auto last_reader = [&](node_id access) -> std::optional<std::size_t>& {
        const node_id array = work.array_of(access);
        const auto [entry, is_new] = readers.try_emplace(array);
        if (is_new && (work.nodes[array].detail & array_unobserved) == 0)
            entry->second = read_after_program;
        return entry->second;
    };

    last_readers result(work.statements.size());
    for (std::size_t s = work.statements.size(); s-- != 0;) {
        statement& next = work.statements[s];
        std::erase_if(next.outputs,
                      [&](const output& written) { return !last_reader(written.access); });
        for (const output& written : next.outputs)
            result[s].push_back(last_reader(written.access).value_or(s));
        for (const output& written : next.outputs)
            if (work.overwrites(written)) last_reader(written.access).reset();
        for (const node_id access : work.reads_of(next))
            if (auto& reader = last_reader(access); !reader) reader = s;
    }
    return result;
}

void fold_blank_arrays(program& work) {
    std::unordered_set<node_id> written_arrays;
    for (statement& next : work.statements) {
        work.nodes.rewrite(next.roots(), [&](node_id id) {
            const node load = work.nodes[id];
            if (load.code != op::load || work.is_table(id)) return id;
            const node_id array = work.array_of(load.operands[0]);
            const bool is_blank = (work.nodes[array].detail & array_blank) != 0;
            if (!is_blank || written_arrays.contains(array)) return id;
            return work.nodes.constant({load.type, 0});
        });
        for (const output& written : next.outputs)
            written_arrays.insert(work.array_of(written.access));
    }
}

}  // namespace sinter::detail
