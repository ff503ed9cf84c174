#pragma once

#include <array>
#include <functional>

#include <sinter/exec/skeleton_launch.hpp>
#include <sinter/expr/survey.hpp>

namespace sinter::detail {

/// The expressions that a skeleton reads, broadcast to one shape and taken in row-major order.
class skeleton_terms {
public:
    /// Any may be null. Throws on shapes that do not broadcast, and on mixed contexts.
    skeleton_terms(const std::array<const term*, skeleton_input_count>& inputs,
                   const term* operation, const context* wanted = nullptr);

    /// Runs what the thread has recorded, and then `body`. There must be at least one position.
    void run(const std::function<void(skeleton_launch&)>& body) const;

    const extents& shape() const { return shape_; }
    const context& owner() const { return *owner_; }

private:
    std::array<const term*, skeleton_input_count> inputs_;
    const term* operation_;
    survey found_;
    extents shape_;
    const context* owner_;
};

/// An array of another shape, with the same elements in row-major order. It may take their memory.
storage_handle reshaped(storage_handle elements, const extents& shape);

}  // namespace sinter::detail
