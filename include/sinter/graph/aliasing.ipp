#include <sinter/graph/aliasing.hpp>

#include <algorithm>

namespace sinter::detail {

void rename_aliased_outputs(program& work) {
    for (statement& next : work.statements) {
        const std::vector<node_id> reads = work.reads_of(next);
        for (output& written : next.outputs) {
            const auto is_elsewhere = [&](node_id read) {
                return work.same_array_elsewhere(read, written.access);
            };
            written.renamed = work.overwrites(written) && std::ranges::any_of(reads, is_elsewhere);
        }
    }
}

}  // namespace sinter::detail
