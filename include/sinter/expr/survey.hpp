#pragma once

#include <sinter/exec/storage.hpp>
#include <sinter/expr/term.hpp>

namespace sinter::detail {

/// What a statement must know before it records anything.
class survey {
public:
    /// Takes in an expression, and returns its shape: rank 0 if it has none. Throws on shapes that
    /// do not broadcast and on mixed contexts.
    extents add(const term& expression);

    void add_context(const context& devices);

    /// The context of its arrays, if it has any.
    const context* owner = nullptr;
    context owner_or_default() const { return owner != nullptr ? *owner : default_context(); }

    /// 32-bit indices are faster, and serve all but the largest arrays.
    element_type index_type() const {
        return largest_size_ < (1 << 30) ? element_type::int32 : element_type::int64;
    }

private:
    void visit(const term& next, extents& shape);
    void add_shape(const extents& added, extents& shape);

    std::int64_t largest_size_ = 0;
};

}  // namespace sinter::detail
