#pragma once

#include <algorithm>
#include <optional>

#include <sinter/exec/storage.hpp>
#include <sinter/expr/scalar_node.hpp>

namespace sinter::detail {

/// What a statement must know before it records anything.
class survey {
public:
    /// Takes in an expression, and returns its shape: rank 0 if it has none. Throws on shapes that
    /// do not broadcast and on mixed contexts.
    extents add(const term& expression);

    void add_context(const context& devices);
    void add_array(const storage& data);
    void add_size(std::int64_t size) { largest_size_ = std::max(largest_size_, size); }

    bool has_context() const { return owner_ != nullptr || !scalars_.empty(); }

    /// That of the arrays, else of the first scalar, else the default one. Scalars of other
    /// contexts are read here, since they will be passed as host values.
    const context& settle_context();

    /// 32-bit indices are faster, and serve all but the largest arrays.
    element_type index_type() const {
        return largest_size_ < (1 << 30) ? element_type::int32 : element_type::int64;
    }

private:
    void visit(const term& next, extents& shape);
    void add_shape(const extents& added, extents& shape);

    std::int64_t largest_size_ = 0;
    const context* owner_ = nullptr;
    std::optional<context> default_;
    boost::container::small_vector<const scalar_node*, 4> scalars_;
};

/// Throws `shape_error` unless the value broadcasts to the target.
void require_assignable(const extents& value, const extents& target);

}  // namespace sinter::detail
