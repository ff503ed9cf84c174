#include <sinter/expr/scatter.hpp>

#include <fmt/format.h>
#include <algorithm>

#include <sinter/base/error.hpp>
#include <sinter/exec/recording.hpp>
#include <sinter/expr/lowering.hpp>
#include <sinter/expr/survey.hpp>

namespace sinter::detail {
namespace {

bool reads_array(const term& next, const storage_handle& data) {
    if (next.kind == term_kind::array) return next.get<storage_handle>() == data;
    return std::ranges::any_of(next.operands, [&](const term* operand) {
        return operand != nullptr && reads_array(*operand, data);
    });
}

const storage_handle& array_under(const term& target) {
    return target.kind == term_kind::array ? target.get<storage_handle>()
                                           : array_under(*target.operands[0]);
}

/// An operand of a scatter. It is evaluated first if it reads the target.
class operand_read_first {
public:
    operand_read_first(statement_writer& writer, const term& given, const extents& shape,
                       const storage_handle& target)
        : copy_(reads_array(given, target) ? writer.stored(given, shape) : nullptr),
          value(copy_ ? term_of(copy_) : given) {}

private:
    storage_handle copy_;

public:
    const term value;
};

void write_one(const statement_writer& outer, const term& target, const term& value,
               store_mode mode, const term* condition = nullptr) {
    statement_writer writer(outer, outer.root.shape);
    writer.scatter(target, value, mode, condition);
    writer.end();
}

/// Each element first learns the last position that names it, and only that position then writes.
void write_last_duplicates(statement_writer& writer, const term& target, const term& value) {
    const gather_map& map = target.get<gather_map>();
    const storage_handle winners = make_storage(writer.owner, writer.indices.type, map.from);
    const term winners_term = term_of(winners);
    term winner = target;
    winner.type = winners->type;
    winner.operands[0] = &winners_term;
    const term position{.kind = term_kind::position, .type = winners->type};

    // A few writes into a large array clear only their own elements.
    if (writer.root.shape.size() < map.from.size() / 16) {
        winners->reserve();
        winners->mark_written();
        const host_value zero{number::of(0)};
        write_one(writer, winner,
                  {.kind = term_kind::host_value, .type = element_type::int32, .payload = &zero},
                  store_mode::scatter);
    }
    write_one(writer, winner, position, store_mode::scatter_max);
    const term is_last{.kind = term_kind::operation,
                       .type = element_type::boolean,
                       .code = op::equal,
                       .operands = {&winner, &position}};
    write_one(writer, target, value, store_mode::scatter, &is_last);
}

}  // namespace

void scatter(const term& target, const term& value, bool adds) {
    survey found;
    extents shape = found.add(target);
    const extents given = found.add(value);
    if (shape.rank() == 0) shape = given;
    if (shape.rank() == 0)
        throw shape_error(
            "neither the indices nor the values have a size; use arange(n) for index()");
    require_assignable(given, shape);
    const gather_map& map = target.get<gather_map>();
    if (shape.size() == 0) return;
    if (map.from.size() == 0)
        throw range_error(
            fmt::format("every index is out of range for shape {}", to_string(map.from)));

    const context& owner = found.settle_context();
    recording session(owner);
    statement_writer writer(owner, session.statements(), shape, found.index_type());
    const storage_handle& data = array_under(target);
    const operand_read_first values(writer, value, shape, data);
    const operand_read_first indices(writer, *target.operands[1],
                                     map.from.rank() == 1 ? shape : map.indices, data);
    term place = target;
    place.operands[1] = &indices.value;
    if (adds)
        write_one(writer, place, values.value, store_mode::scatter_add);
    else
        write_last_duplicates(writer, place, values.value);
    session.commit();
}

}  // namespace sinter::detail
