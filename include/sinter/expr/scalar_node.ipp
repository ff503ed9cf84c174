#include <sinter/expr/scalar_node.hpp>

#include <algorithm>
#include <mutex>
#include <optional>

#include <sinter/exec/storage.hpp>
#include <sinter/expr/evaluate.hpp>
#include <sinter/graph/host_arithmetic.hpp>

namespace sinter::detail {
namespace {

constexpr std::size_t longest_scalar_formula = 16;

/// Reads the operands that it needs.
std::optional<number> on_host(const term& operation, const std::array<scalar_handle, 3>& operands) {
    if (!is_plain(operation.type) || operation.kind == term_kind::bit_cast) return std::nullopt;
    if (operation.kind == term_kind::member)
        return operands[0]->record().plain(operation.type, operation.detail);
    for (const scalar_handle& next : operands)
        if (next && !is_plain(next->root().type)) return std::nullopt;
    const number first = operands[0]->value();
    if (operation.kind == term_kind::cast) return convert(first, operation.type);
    if (operation.code == op::where) {
        const bool holds = convert(first, element_type::boolean).as<bool>();
        return convert(operands[holds ? 1 : 2]->value(), operation.type);
    }
    const auto value_of = [&](std::size_t k) { return operands[k] ? operands[k]->value() : first; };
    return compute_on_host(operation.code, {first, value_of(1), value_of(2)});
}

}  // namespace

scalar_handle computed_scalar(const term& formula) {
    storage_handle result = make_storage(context_for(formula), formula.type, {});
    assign(result, formula);
    return std::make_shared<scalar_node>(std::move(result));
}

scalar_node::scalar_node(element_value value)
    : root_{.kind = term_kind::host_record, .type = value.type()},
      is_read_(true),
      record_(std::make_unique<host_record>(host_record{std::move(value)})) {
    root_.payload = record_.get();
}

scalar_node::scalar_node(number value)
    : root_{.kind = term_kind::host_value, .type = value.type, .payload = &constant_},
      constant_{value} {}

scalar_node::scalar_node(storage_handle element)
    : root_{.kind = term_kind::device_value, .type = element->type, .payload = this},
      element_(std::move(element)) {}

scalar_node::scalar_node(const term& operation, const std::array<scalar_handle, 3>& operands)
    : root_(operation), operands_(operands) {
    for (std::size_t k = 0; k != operands.size() && operands[k]; ++k) {
        root_.operands[k] = &operands[k]->root_;
        size_ += operands[k]->size_;
    }
}

number scalar_node::read() const {
    if (element_) {
        number result{root_.type, 0};
        read_elements(*element_, 0, 1, &result.bits);
        return result;
    }
    const std::optional<number> result = on_host(root_, operands_);
    return result ? *result : computed_scalar(root_)->value();
}

number scalar_node::value() const {
    if (root_.kind == term_kind::host_value) return constant_.value;
    // Threads that race here store the same bits.
    if (!is_read_) {
        read_bits_ = read().bits;
        is_read_ = true;
    }
    return {root_.type, read_bits_};
}

element_value scalar_node::read_record() const {
    if (element_) {
        element_value result(root_.type);
        read_elements(*element_, 0, 1, result.data());
        return result;
    }
    if (root_.kind == term_kind::member)
        return operands_[0]->record().member(root_.type, root_.detail);
    if (root_.kind == term_kind::cast && is_plain(operands_[0]->root_.type))
        return element_value::of(operands_[0]->value(), root_.type);
    return computed_scalar(root_)->record();
}

const element_value& scalar_node::record() const {
    if (!is_read_) {
        auto read = std::make_unique<host_record>(host_record{read_record()});
        static std::mutex mutex;
        const std::scoped_lock lock(mutex);
        if (!record_) record_ = std::move(read);
        is_read_ = true;
    }
    return record_->value;
}

scalar_handle make_scalar(element_value value) {
    return std::make_shared<scalar_node>(std::move(value));
}

scalar_handle make_scalar(number value) { return std::make_shared<scalar_node>(value); }

scalar_handle make_scalar(const term& operation, const std::array<scalar_handle, 3>& operands) {
    const auto is_known = [](const scalar_handle& next) {
        return !next || next->root().kind == term_kind::host_value ||
               next->root().kind == term_kind::host_record;
    };
    if (std::ranges::all_of(operands, is_known))
        if (const std::optional<number> value = on_host(operation, operands))
            return make_scalar(*value);
    scalar_handle result = std::make_shared<scalar_node>(operation, operands);
    if (result->size() <= longest_scalar_formula) return result;
    // With no device value in it, the result must not be tied to any one context.
    if (is_on_device(result->root())) return computed_scalar(result->root());
    return is_plain(operation.type) ? make_scalar(result->value()) : make_scalar(result->record());
}

}  // namespace sinter::detail
