#pragma once

#include <array>
#include <atomic>
#include <memory>

#include <sinter/exec/storage_handle.hpp>
#include <sinter/expr/term.hpp>

namespace sinter::detail {

class scalar_node;
using scalar_handle = std::shared_ptr<const scalar_node>;

/// What a `scalar` stands for: a host value, one element on a device, or a small formula over
/// those, which each kernel that uses it works out for itself. It never changes.
class scalar_node {
public:
    explicit scalar_node(number value);
    explicit scalar_node(element_value value);
    explicit scalar_node(storage_handle element);
    scalar_node(const term& operation, const std::array<scalar_handle, 3>& operands);

    /// Waits, if it must.
    number value() const;
    /// The same for a record.
    const element_value& record() const;

    const term& root() const { return root_; }
    std::size_t size() const { return size_; }
    const storage_handle& element() const { return element_; }
    std::uint64_t capture() const { return constant_.capture; }

private:
    number read() const;
    element_value read_record() const;

    term root_;
    host_value constant_;
    storage_handle element_;
    std::array<scalar_handle, 3> operands_;
    std::size_t size_ = 1;  ///< In terms.
    mutable std::atomic<std::uint64_t> read_bits_ = 0;
    mutable std::atomic<bool> is_read_ = false;
    mutable std::unique_ptr<host_record> record_;
};

scalar_handle make_scalar(number value);
scalar_handle make_scalar(element_value value);

/// Launches an expression that has no shape.
scalar_handle computed_scalar(const term& formula);

/// An operation or a cast. Host values are folded at once, and a formula that has grown long is
/// computed, so that a loop of scalar updates stays bounded.
scalar_handle make_scalar(const term& operation, const std::array<scalar_handle, 3>& operands);

}  // namespace sinter::detail
