#include "support/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <sinter/expr/lowering.hpp>

namespace sinter_test {

using detail::edge_rule;
using detail::term_kind;

/// A term that owns what it points to.
struct modelled::node {
    detail::term term;
    std::shared_ptr<const void> payload;
    std::vector<node_handle> operands;

    template <class Payload>
    static node_handle of(detail::term term, const Payload& payload,
                          std::vector<node_handle> operands = {}) {
        const auto kept = std::make_shared<const Payload>(payload);
        term.payload = kept.get();
        for (std::size_t k = 0; k != operands.size(); ++k) term.operands.at(k) = &operands[k]->term;
        return std::make_shared<const node>(node{term, kept, std::move(operands)});
    }

    template <class Map>
    static node_handle view(term_kind kind, const Map& map, std::vector<node_handle> operands,
                            element_type type = element_type::int32) {
        return of({.kind = kind, .type = type, .rank = static_cast<std::uint8_t>(map.to.rank())},
                  map, std::move(operands));
    }
};

namespace {

constexpr int beyond_constant_edge = -7;

detail::extents extents_of(const integers& shape) {
    detail::extents result;
    for (const std::int64_t extent : shape) result.push_back(extent);
    return result;
}

/// In row-major order.
void for_each_place(const integers& shape, const std::function<void(const integers&)>& visit) {
    integers where(shape.size());
    for (std::int64_t left = extents_of(shape).size(); left != 0; --left) {
        visit(where);
        for (std::size_t axis = shape.size(); axis-- != 0 && ++where[axis] == shape[axis];)
            where[axis] = 0;
    }
}

/// The coordinates that Python's slice picks.
integers picked_by(const subscript& item, std::int64_t extent) {
    const auto from_end = [&](std::int64_t end) { return end < 0 ? end + extent : end; };
    const bool is_forward = item.step > 0;
    std::int64_t next = item.start ? from_end(*item.start) : is_forward ? 0 : extent;
    if (!is_forward && next == extent) --next;
    const std::int64_t stop = item.stop ? from_end(*item.stop) : is_forward ? extent : -1;
    integers result;
    for (; is_forward ? next < stop : next > stop; next += item.step) result.push_back(next);
    return result;
}

std::string text_of(const subscript& item) {
    const auto end = [](auto value) { return value ? std::to_string(*value) : ""; };
    if (item.is == subscript::form::new_axis) return "newaxis";
    if (item.is == subscript::form::index) return end(item.start);
    return fmt::format("{}:{}:{}", end(item.start), end(item.stop), item.step);
}

bool has_bit(unsigned axes, std::size_t axis) { return (axes >> axis & 1U) != 0; }

}  // namespace

std::optional<std::int64_t> model_edge(std::int64_t at, std::int64_t extent, edge_rule rule) {
    while (at < 0 || at >= extent) {
        if (rule == edge_rule::constant) return std::nullopt;
        if (rule == edge_rule::clamp || extent == 1)
            at = at < 0 ? 0 : extent - 1;
        else if (rule == edge_rule::wrap)
            at += at < 0 ? extent : -extent;
        else
            at = at < 0 ? -at : 2 * (extent - 1) - at;
    }
    return at;
}

modelled::modelled(const sn::context& ctx, const integers& shape, const integers& values)
    : ctx_(ctx), shape_(shape), text_(fmt::format("array{}", shape)) {
    const auto data = detail::make_storage(ctx, element_type::int32, extents_of(shape));
    root_ = node::of(detail::term_of(data), data);
    std::vector<int> host;
    for (const std::int64_t value : values) {
        elements_.push_back({value, host.size()});
        host.push_back(static_cast<int>(value));
    }
    if (!host.empty()) detail::write_elements(*data, 0, std::ssize(host), host.data());
}

modelled::modelled(const modelled& source, const std::string& step, node_handle root,
                   integers shape, const std::function<element(const integers&)>& element_at)
    : ctx_(source.ctx_),
      root_(std::move(root)),
      shape_(std::move(shape)),
      text_(source.text_ + "." + step) {
    for_each_place(shape_, [&](const integers& where) { elements_.push_back(element_at(where)); });
}

const modelled::element& modelled::at(const integers& where) const {
    std::int64_t position = 0;
    for (std::size_t axis = 0, skipped = where.size() - rank(); axis != rank(); ++axis)
        position = position * shape_[axis] + (shape_[axis] == 1 ? 0 : where[skipped + axis]);
    return elements_.at(static_cast<std::size_t>(position));
}

modelled modelled::sliced(const std::vector<subscript>& items) const {
    integers shape;
    std::vector<integers> picked;
    std::vector<std::optional<std::size_t>> follows;
    std::vector<std::string> texts;
    for (const subscript& item : items) {
        texts.push_back(text_of(item));
        if (item.is == subscript::form::new_axis) {
            shape.push_back(1);
        } else if (item.is == subscript::form::index) {
            picked.push_back({*item.start});
            follows.emplace_back();
        } else {
            picked.push_back(picked_by(item, shape_[picked.size()]));
            follows.emplace_back(shape.size());
            shape.push_back(std::ssize(picked.back()));
        }
    }
    const auto map = detail::slice_map(extents_of(shape_), items);
    integers from(rank());
    return {*this, fmt::format("slice({})", fmt::join(texts, ", ")),
            node::view(term_kind::remap, map, {root_}), shape, [&](const integers& where) {
                for (std::size_t k = 0; k != rank(); ++k)
                    from[k] = picked[k][follows[k] ? std::size_t(where[*follows[k]]) : 0];
                return at(from);
            }};
}

modelled modelled::permuted(const std::vector<int>& order) const {
    integers shape, from(rank());
    for (const int axis : order) shape.push_back(shape_[std::size_t(axis)]);
    const auto map = detail::permute_map(extents_of(shape_), order);
    return {*this, fmt::format("permute{}", order), node::view(term_kind::remap, map, {root_}),
            shape, [&](const integers& where) {
                for (std::size_t k = 0; k != rank(); ++k) from[std::size_t(order[k])] = where[k];
                return at(from);
            }};
}

modelled modelled::reversed(unsigned axes) const {
    const auto map = detail::reverse_map(extents_of(shape_), axes);
    return {*this, fmt::format("reverse(0b{:b})", axes), node::view(term_kind::remap, map, {root_}),
            shape_, [&](integers where) {
                for (std::size_t k = 0; k != rank(); ++k)
                    if (has_bit(axes, k)) where[k] = shape_[k] - 1 - where[k];
                return at(where);
            }};
}

modelled modelled::diagonal(std::int64_t offset) const {
    integers rows;
    for (std::int64_t row = 0; row != shape_[0]; ++row)
        if (row + offset >= 0 && row + offset < shape_[1]) rows.push_back(row);
    const auto map = detail::diagonal_map(extents_of(shape_), offset);
    return {*this, fmt::format("diagonal({})", offset), node::view(term_kind::remap, map, {root_}),
            integers{std::ssize(rows)}, [&](const integers& where) {
                return at({rows[0] + where[0], rows[0] + where[0] + offset});
            }};
}

modelled modelled::reshaped(const integers& shape) const {
    const auto map = detail::reshape_map(extents_of(shape_), shape);
    std::size_t next = 0;
    return {*this, fmt::format("reshape{}", shape), node::view(term_kind::reshape, map, {root_}),
            shape, [&](const integers& /*unused*/) { return elements_[next++]; }};
}

modelled modelled::taken(const modelled& indices, std::size_t axis) const {
    const auto first = static_cast<std::ptrdiff_t>(axis);
    const auto last = first + std::ssize(indices.shape_);
    integers shape = shape_;
    shape.insert(shape.erase(shape.begin() + first), indices.shape_.begin(), indices.shape_.end());
    const auto map = detail::take_map(extents_of(shape_), extents_of(indices.shape_), int(axis));
    return {*this, fmt::format("take({}, {})", indices.text_, axis),
            node::view(term_kind::gather, map, {root_, indices.root_}), shape, [&](integers where) {
                where[axis] = indices.at({where.begin(), where.begin() + last}).value;
                where.erase(where.begin() + first + 1, where.begin() + last);
                return at(where);
            }};
}

modelled modelled::broadcast(const integers& shape) const {
    const detail::shape_change map{extents_of(shape_), extents_of(shape)};
    return {*this, fmt::format("broadcast{}", shape), node::view(term_kind::sized, map, {root_}),
            shape, [&](const integers& where) { return at(where); }};
}

modelled modelled::beyond_edges(const std::string& step, const detail::index_map& map,
                                const integers& shape, const integers& offsets) const {
    const node_handle fill = node::of({.kind = term_kind::host_value, .type = element_type::int32},
                                      detail::host_value{number::of(beyond_constant_edge)});
    return {*this, fmt::format("{}{} rule {}", step, offsets, int(map.edge)),
            node::view(term_kind::remap, map, {root_, fill}), shape, [&](integers where) {
                for (std::size_t k = 0; k != rank(); ++k) {
                    const auto inside = model_edge(where[k] + offsets[k], shape_[k], map.edge);
                    if (!inside) return element{beyond_constant_edge};
                    where[k] = *inside;
                }
                return at(where);
            }};
}

modelled modelled::shifted(const integers& offsets, edge_rule rule) const {
    return beyond_edges("neighbor", detail::shift_map(extents_of(shape_), offsets, rule), shape_,
                        offsets);
}

modelled modelled::padded(const std::vector<detail::pad_widths>& widths, edge_rule rule) const {
    integers shape, offsets;
    for (const auto [before, after] : widths) {
        shape.push_back(before + shape_[shape.size()] + after);
        offsets.push_back(-before);
    }
    return beyond_edges(fmt::format("pad{} from ", shape),
                        detail::pad_map(extents_of(shape_), widths, rule), shape, offsets);
}

modelled modelled::joined(const modelled& other, std::size_t axis) const {
    const auto maps = detail::concat_maps(extents_of(shape_), extents_of(other.shape_), int(axis));
    const node_handle second = node::view(term_kind::remap, maps[1], {other.root_});
    integers shape = shape_;
    shape[axis] += other.shape_[axis];
    return {*this, fmt::format("concat({}, {})", other.text_, axis),
            node::view(term_kind::remap, maps[0], {root_, second}), shape, [&](integers where) {
                if (where[axis] < shape_[axis]) return at(where);
                where[axis] -= shape_[axis];
                return other.at(where);
            }};
}

modelled modelled::minus(const modelled& other) const {
    integers shape = rank() >= other.rank() ? shape_ : other.shape_;
    for (const integers* each : {&shape_, &other.shape_})
        for (std::size_t k = 1; k <= each->size(); ++k)
            if ((*each)[each->size() - k] != 1) shape[shape.size() - k] = (*each)[each->size() - k];
    const detail::term difference{
        .kind = term_kind::operation, .type = element_type::int32, .code = detail::op::subtract};
    return {*this, fmt::format("minus({})", other.text_),
            node::of(difference, 0, {root_, other.root_}), shape, [&](const integers& where) {
                return element{static_cast<int>(at(where).value - other.at(where).value)};
            }};
}

modelled modelled::reduced(detail::reduction_kind kind, unsigned axes, bool keeps_axes) const {
    std::vector<int> list;
    integers shape, along;
    for (std::size_t k = 0; k != rank(); ++k) {
        if (has_bit(axes, k)) list.push_back(int(k));
        along.push_back(has_bit(axes, k) ? shape_[k] : 1);
        if (keeps_axes || !has_bit(axes, k)) shape.push_back(has_bit(axes, k) ? 1 : shape_[k]);
    }
    const auto element_at = [&](const integers& where) {
        integers values, from(rank());
        for_each_place(along, [&](const integers& step) {
            for (std::size_t k = 0, kept = 0; k != rank(); ++k)
                from[k] = step[k] + (keeps_axes || !has_bit(axes, k) ? where[kept++] : 0);
            values.push_back(at(from).value);
        });
        if (kind == detail::reduction_kind::max) return element{std::ranges::max(values)};
        if (kind == detail::reduction_kind::argmin)
            return element{std::ranges::min_element(values) - values.begin()};
        std::int64_t total = 0;
        for (const std::int64_t value : values) total += value;
        return element{static_cast<int>(total)};
    };
    const auto map = detail::reduce_map(nullptr, kind, extents_of(shape_), list, keeps_axes);
    const node_handle fold =
        node::view(term_kind::fold, map, {root_}, detail::reduced_type(kind, element_type::int32));
    return {*this, fmt::format("reduce{}({}, {})", int(kind), list, keeps_axes),
            node::of({.kind = term_kind::cast, .type = element_type::int32}, 0, {fold}), shape,
            element_at};
}

void modelled::assign(const std::vector<std::pair<modelled, modelled>>& targets_and_values) {
    std::vector<detail::assignment> outputs;
    for (const auto& pair : targets_and_values) {
        outputs.push_back({&pair.first.root_->term, &pair.second.root_->term});
        for_each_place(pair.first.shape_, [&](const integers& where) {
            elements_[pair.first.at(where).place].value = pair.second.at(where).value;
        });
    }
    detail::assign(outputs);
}

void modelled::scatter(const modelled& target, const modelled& value, bool adds) {
    for_each_place(target.shape_, [&](const integers& where) {
        std::int64_t& written = elements_[target.at(where).place].value;
        written = static_cast<int>((adds ? written : 0) + value.at(where).value);
    });
    detail::scatter(target.root_->term, value.root_->term, adds);
}

modelled modelled::evaluated() const {
    modelled result = *this;
    const auto data = detail::make_storage_for(root_->term, element_type::int32, rank(), &ctx_);
    result.root_ = node::of(detail::term_of(data), data);
    for (std::size_t k = 0; k != size(); ++k) result.elements_[k].place = k;
    detail::assign(data, root_->term);
    return result;
}

testing::AssertionResult modelled::matches_model() const {
    const auto& data = root_->term.get<detail::storage_handle>();
    if (data->shape != extents_of(shape_))
        return testing::AssertionFailure() << text_ << " has shape " << to_string(data->shape);
    const std::vector<int> got = detail::read_vector<int>(*data);
    for (std::size_t k = 0; k != size(); ++k)
        if (got[k] != elements_[k].value)
            return testing::AssertionFailure() << "element " << k << " of " << text_ << " is "
                                               << got[k] << ", not " << elements_[k].value;
    return testing::AssertionSuccess();
}

}  // namespace sinter_test
