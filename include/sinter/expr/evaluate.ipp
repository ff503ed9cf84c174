#include <sinter/expr/evaluate.hpp>

#include <fmt/format.h>
#include <atomic>

#include <sinter/base/error.hpp>
#include <sinter/exec/fuse.hpp>
#include <sinter/exec/recording.hpp>
#include <sinter/expr/lowering.hpp>
#include <sinter/expr/survey.hpp>

namespace sinter::detail {
namespace {

term term_of(const storage_handle& data) {
    return {.kind = term_kind::array,
            .type = data->type,
            .rank = static_cast<std::uint8_t>(data->shape.rank()),
            .payload = &data};
}

/// Returns the shape that the targets share.
extents check_shapes(survey& found, std::span<const assignment> outputs) {
    const extents shape = found.add(*outputs.front().target);
    for (const assignment& next : outputs.subspan(1))
        if (const extents other = found.add(*next.target); other != shape)
            throw shape_error(
                fmt::format("the targets of one tie must have one shape, not {} and {}",
                            to_string(shape), to_string(other)));
    for (const assignment& next : outputs)
        if (const extents given = found.add(*next.value); !broadcasts_to(given, shape))
            throw shape_error(fmt::format("cannot assign shape {} to shape {}", to_string(given),
                                          to_string(shape)));
    return shape;
}

}  // namespace

std::uint64_t next_capture() {
    static std::atomic<std::uint64_t> count;
    return count.fetch_add(1, std::memory_order_relaxed);
}

void assign(std::span<const assignment> outputs) {
    survey found;
    const extents shape = check_shapes(found, outputs);
    if (shape.size() == 0) return;
    recording session(*found.owner);
    statement_writer writer(found.owner->state(), session.statements(), shape, found.index_type());
    for (const assignment& next : outputs) writer.store(*next.target, *next.value);
    writer.end();
    session.commit();
}

void assign(const storage_handle& target, const term& value) {
    const term place = term_of(target);
    const assignment only{&place, &value};
    assign({&only, 1});
}

storage_handle make_storage_for(const term& value, element_type type, std::size_t rank,
                                const context* wanted) {
    survey found;
    if (wanted != nullptr) found.add_context(*wanted);
    const extents shape = found.add(value);
    if (shape.rank() == 0)
        throw shape_error(
            "neither this expression nor its target has a size; give the array one "
            "first, or use arange(n) in place of index()");
    if (shape.rank() != rank)
        throw shape_error(
            fmt::format("an expression of shape {} cannot give its shape to an array "
                        "of rank {}; give the array one first",
                        to_string(shape), rank));
    if (found.owner != nullptr) return make_storage(*found.owner, type, shape);
    return make_storage(default_context(), type, shape);
}

extents shape_of(const term& value) { return survey().add(value); }

bool holds_arrays(const term& value) {
    survey found;
    found.add(value);
    return found.owner != nullptr;
}

context context_for(const term& value) {
    survey found;
    found.add(value);
    return found.owner_or_default();
}

std::string explain(const term& value) {
    survey found;
    const extents shape = found.add(value);
    if (shape.size() == 0) return "// An empty expression needs no kernel.\n";
    const context owner = found.owner_or_default();
    const storage_handle result = make_storage(owner, value.type, shape);
    tape recorded;
    statement_writer writer(owner.state(), recorded, shape, found.index_type());
    writer.store(term_of(result), value);
    writer.end();
    return describe(owner.state(), make_plan(owner.state(), recorded.nodes()));
}

void copy_assign(const storage_handle& target, const storage_handle& source) {
    if (target == source) return;
    if (target->owner != source->owner)
        return copy_elements(*source, *target, source->shape.size());
    assign(target, term_of(source));
}

void move_assign(storage_handle& target, storage_handle& source) {
    const bool shares_context = target->owner == source->owner;
    if (shares_context && target.use_count() == 1)
        target = source;
    else if (shares_context && source.use_count() == 1 && !is_fusing())
        take_elements(*source, *target);
    else
        copy_assign(target, source);
    source.reset();
}

storage_handle make_copy(const context& owner, const storage_handle& source) {
    storage_handle result = make_storage(owner, source->type, source->shape);
    copy_assign(result, source);
    return result;
}

}  // namespace sinter::detail
