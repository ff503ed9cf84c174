#include <sinter/expr/async.hpp>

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

/// The array and the position at which a non-empty operand's elements lie in a run, or null.
std::pair<storage_handle, std::int64_t> locate_run(const term& operand) {
    for (const term* next = &operand;
         next->kind == term_kind::remap || next->kind == term_kind::reshape;
         next = next->operands[0]) {
        if (next->kind == term_kind::remap && !keeps_neighbours(next->get<index_map>())) return {};
    }
    return locate_element(operand);
}

}  // namespace

transfer_handle start_upload(const term& target, const void* host, std::size_t size) {
    const extents shape = shape_of(target);
    require_host_size(shape, size);
    if (size == 0) return {};
    if (const auto [data, first] = locate_run(target); data)
        return start_writing(*data, first, shape.size(), host);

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
    auto [data, first] = locate_run(source);
    if (!data) data = evaluate(source, source.type, shape.rank(), nullptr);
    return start_reading(data, first, shape.size(), host);
}

}  // namespace sinter::detail
