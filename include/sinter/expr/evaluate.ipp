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

/// Returns the shape that the targets share.
extents check_shapes(survey& found, std::span<const assignment> outputs) {
    const extents shape = found.add(*outputs.front().target);
    for (const assignment& next : outputs.subspan(1))
        require_equal("tie", shape, found.add(*next.target));
    for (const assignment& next : outputs) require_assignable(found.add(*next.value), shape);
    return shape;
}

void record(survey& found, const extents& shape, std::span<const assignment> outputs) {
    if (shape.size() == 0) return;
    const context& owner = found.settle_context();
    recording session(owner);
    statement_writer writer(owner, session.statements(), shape, found.index_type());
    for (const assignment& next : outputs) writer.store(*next.target, *next.value);
    writer.end();
    session.commit();
}

void record_one(survey& found, const storage_handle& target, const term& value) {
    const term place = term_of(target);
    const assignment only{&place, &value};
    record(found, target->shape, {&only, 1});
}

storage_handle storage_for(survey& found, const term& value, element_type type, std::size_t rank,
                           const context* wanted) {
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
    return make_storage(found.settle_context(), type, shape);
}

}  // namespace

std::uint64_t next_capture() {
    // Each thread takes a block of numbers at a time, to spare an atomic operation a scalar.
    constexpr std::uint64_t block = 1 << 16;
    static std::atomic<std::uint64_t> taken;
    thread_local std::uint64_t next = 0;
    if (next % block == 0) next = taken.fetch_add(block, std::memory_order_relaxed);
    return next++;
}

void assign(std::span<const assignment> outputs) {
    survey found;
    record(found, check_shapes(found, outputs), outputs);
}

void assign(const storage_handle& target, const term& value) {
    survey found;
    found.add_array(*target);
    require_assignable(found.add(value), target->shape);
    record_one(found, target, value);
}

storage_handle make_storage_for(const term& value, element_type type, std::size_t rank,
                                const context* wanted) {
    survey found;
    return storage_for(found, value, type, rank, wanted);
}

storage_handle evaluate(const term& value, element_type type, std::size_t rank,
                        const context* wanted) {
    survey found;
    storage_handle result = storage_for(found, value, type, rank, wanted);
    record_one(found, result, value);
    return result;
}

extents shape_of(const term& value) { return survey().add(value); }

bool is_on_device(const term& value) {
    survey found;
    found.add(value);
    return found.has_context();
}

context context_for(const term& value) {
    survey found;
    found.add(value);
    return found.settle_context();
}

std::string explain(const term& value) {
    survey found;
    const extents shape = found.add(value);
    if (shape.size() == 0) return "// An empty expression needs no kernel.\n";
    const context& owner = found.settle_context();
    const storage_handle result = make_storage(owner, value.type, shape);
    tape recorded;
    statement_writer writer(owner, recorded, shape, found.index_type());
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
    const bool can_take = target->owner == source->owner && source.use_count() == 1 &&
                          !target->is_shared() && !source->is_shared();
    if (can_take && target.use_count() == 1)
        target = source;
    else if (can_take && !is_fusing())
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
