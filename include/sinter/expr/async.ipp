#include <sinter/expr/async.hpp>

#include <sinter/expr/element_place.hpp>
#include <sinter/expr/lowering.hpp>

namespace sinter::detail {
namespace {

/// Whether neighbours in the view's row-major order are neighbours in its operand's.
bool keeps_neighbours(const index_map& map) {
    if (map.edge != edge_rule::none) return false;
    const std::int64_t first = mapped_position(map, 0);
    for (std::size_t axis = 0; axis != map.to.rank(); ++axis) {
        const std::int64_t stride = map.to.stride(axis);
        if (map.to[axis] > 1 && mapped_position(map, stride) != first + stride) return false;
    }
    return true;
}

/// The first element of a non-empty operand that is a run of whole elements; else it has no data.
element_place locate_run(const term& operand) {
    for (const term* next = &operand; next->kind != term_kind::array; next = next->operands[0]) {
        const bool keeps_run =
            next->kind == term_kind::reshape ||
            (next->kind == term_kind::remap && keeps_neighbours(next->get<index_map>()));
        if (!keeps_run) return {};
    }
    return locate_element(operand);
}

}  // namespace

transfer_handle start_upload(const term& target, const void* host, std::size_t size) {
    const extents shape = shape_of(target);
    require_host_size(shape, size);
    if (size == 0) return {};
    if (const element_place run = locate_run(target); run.data)
        return start_writing(*run.data, run.position, shape.size(), host);

    const storage_handle values = make_storage(context_for(target), target.type, shape);
    transfer_handle transfer = start_writing(*values, 0, shape.size(), host);
    const term value = term_of(values);
    const assignment only{&target, &value};
    assign({&only, 1});
    return transfer;
}

transfer_handle start_download(const term& source, void* host, std::size_t size) {
    const extents shape = shape_of(source);
    require_host_size(shape, size);
    if (size == 0) return {};
    element_place run = locate_run(source);
    if (!run.data) run.data = evaluate(source, source.type, shape.rank(), nullptr);
    return start_reading(run.data, run.position, shape.size(), host);
}

}  // namespace sinter::detail
