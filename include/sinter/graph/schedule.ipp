#include <sinter/graph/schedule.hpp>

#include <sinter/graph/aliasing.hpp>
#include <sinter/graph/dead_stores.hpp>
#include <sinter/graph/fusion.hpp>
#include <sinter/graph/reductions.hpp>
#include <sinter/graph/splitting.hpp>

namespace sinter::detail {

schedule make_schedule(std::span<const node> tape, const kernel_limits& limits) {
    program work = program::parse(tape);
    fault_plan faults = add_fault_checks(work);
    fold_blank_arrays(work);
    split_at_limits(work, limits);
    const last_readers readers = remove_dead_stores(work);
    fuse_statements(work, readers, limits);
    rename_aliased_outputs(work);
    define_reducers(work);
    return {std::move(work), std::move(faults)};
}

}  // namespace sinter::detail
