#include <sinter/expr/reduce_all.hpp>

#include <fmt/format.h>

#include <sinter/base/error.hpp>
#include <sinter/exec/recording.hpp>
#include <sinter/expr/lowering.hpp>
#include <sinter/expr/survey.hpp>

namespace sinter::detail {

scalar_handle reduce_all(const char* name, const term& value, const reducer_terms& with,
                         std::optional<number> if_empty) {
    survey found;
    const extents shape = found.add(value);
    const element_type type = reduced_type(with.kind, value.type);
    if (with.kind == reduction_kind::custom) {
        found.add(*with.initial);
        found.add(*with.combine);
    }
    if (shape.size() == 0) {
        if (if_empty)
            return is_plain(type) ? make_scalar(convert(*if_empty, type))
                                  : make_scalar(element_value::of(*if_empty, type));
        throw shape_error(fmt::format("{} needs at least one element, but the shape is {}", name,
                                      to_string(shape)));
    }
    const context& owner = found.settle_context();
    storage_handle result = make_storage(owner, type, {});
    recording session(owner);
    statement_writer writer(owner, session.statements(), shape, found.index_type());
    writer.reduce(result, value, with);
    writer.end();
    session.commit();
    return std::make_shared<scalar_node>(std::move(result));
}

}  // namespace sinter::detail
