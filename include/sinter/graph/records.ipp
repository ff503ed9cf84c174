#include <sinter/graph/records.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <sinter/base/error.hpp>
#include <sinter/base/record.hpp>
#include <sinter/graph/complex.hpp>

namespace sinter::detail {
namespace {

symbol unary(op code, element_type type, symbol operand, std::size_t detail = 0) {
    return {operand.nodes,
            operand.nodes->add(
                {code, type, static_cast<std::uint16_t>(detail), {operand.id, no_node, no_node}})};
}

symbol prepended(element_type type, std::span<const symbol> values, node_id rest) {
    graph& nodes = *values.front().nodes;
    for (std::size_t k = values.size(); k-- != 0;)
        rest = nodes.add({op::bundle, type, 0, {values[k].id, rest, no_node}});
    return {&nodes, rest};
}

symbol folded(op code, const symbols& values) {
    symbol result = values.front();
    for (const symbol next : std::span(values).subspan(1)) result = result.apply(code, next);
    return result;
}

symbols products(const symbols& a, const symbols& b) {
    symbols result;
    for (std::size_t k = 0; k != a.size(); ++k) result.push_back(a[k] * b[k]);
    return result;
}

symbol largest_magnitude(symbols values) {
    for (symbol& next : values) next = next.apply(op::fabs);
    return folded(op::fmax, values);
}

symbols scaled_by(symbols values, symbol factor) {
    for (symbol& next : values) next = next * factor;
    return values;
}

symbol plain_length(const symbols& values) {
    return folded(op::add, products(values, values)).apply(op::sqrt);
}

/// As in OpenCL, zeros stay zeros.
symbols normalized(const symbols& values) {
    const symbols scaled = scaled_by(values, scale_for_squares(values).factor);
    const symbol length = plain_length(scaled);
    return scaled_by(scaled, length.equals(length.like(0)).select(length, length.like(1) / length));
}

symbols cross_product(const symbols& a, const symbols& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0],
            a[0].like(0)};
}

symbol widened(symbol value) {
    const symbol bits = components_of(value).front();
    if (value.type() == element_type::float16) return unary(op::widen, element_type::float32, bits);
    const symbol word = bits.as(element_type::uint32);
    return word.apply(op::shift_left, word.like(16)).bits_as(element_type::float32);
}

/// Rounds to odd, so that rounding again to 16 bits is as if it had rounded once.
symbol float_on_the_way(symbol value) {
    const symbol nearest = value.as(element_type::float32);
    if (value.type() == element_type::float32 || size_of(value.type()) < 4) return nearest;
    const symbol back = nearest.as(value.type());
    const symbol is_beyond = (value < value.like(0)).select(back<value, back> value);
    const symbol bits = nearest.bits_as(element_type::uint32) - is_beyond.as(element_type::uint32);
    return bits.apply(op::bit_or, back.apply(op::not_equal, value).as(element_type::uint32))
        .bits_as(element_type::float32);
}

symbol narrowed(symbol real, element_type type) {
    const symbol value = float_on_the_way(real);
    if (type == element_type::float16) return unary(op::narrow, element_type::uint16, value);
    const symbol bits = value.bits_as(element_type::uint32);
    const auto upper = [](symbol word) { return word.apply(op::shift_right, word.like(16)); };
    const symbol rounded =
        upper(bits + bits.like(0x7fff) + upper(bits).apply(op::bit_and, bits.like(1)));
    return value.apply(op::isnan).select(bits.like(0x7fff), rounded).as(element_type::uint16);
}

symbol converted(symbol value, element_type type) {
    if (value.type() == type) return value;
    if (!converts(value.type(), type))
        throw error(
            fmt::format("{} does not convert to {}", to_string(value.type()), to_string(type)));
    if (is_short_float(value.type())) return converted(widened(value), type);
    if (is_short_float(type)) return bundled(type, {narrowed(value, type)});
    symbols parts = components_of(value);
    if (type == element_type::boolean && parts.size() == 2) return parts[0] || parts[1];
    for (symbol& next : parts) next = next.as(scalar_of(type));
    parts.resize(lanes_of(type), is_complex(type) ? parts[0].like(0) : parts[0]);
    return bundled(type, parts);
}

/// Each component of the result collects the bytes that lie where it does. Padding reads as 0.
symbol with_same_bits(symbol value, element_type type) {
    const auto word_of = [](const component& of) { return integer_type(size_of(of.type), false); };
    const std::vector<component>& sources = record_of(value.type()).components;
    const symbols given = components_of(value);
    symbols parts;
    for (const component& to : record_of(type).components) {
        symbol bits{value.nodes, value.nodes->constant({word_of(to), 0})};
        for (std::size_t k = 0; k != sources.size(); ++k) {
            const component& from = sources[k];
            if (from.offset >= to.offset + size_of(to.type) ||
                to.offset >= from.offset + size_of(from.type))
                continue;
            const symbol word = from.type == element_type::boolean
                                    ? given[k].as(word_of(from))
                                    : given[k].bits_as(word_of(from));
            const symbol moved =
                from.offset < to.offset
                    ? word.apply(op::shift_right, word.like(8 * (to.offset - from.offset)))
                    : word.as(word_of(to))
                          .apply(op::shift_left, bits.like(8 * (from.offset - to.offset)));
            bits = bits.apply(op::bit_or, moved.as(word_of(to))).as(word_of(to));
        }
        parts.push_back(to.type == element_type::boolean ? bits.as(to.type)
                                                         : bits.bits_as(to.type));
    }
    return bundled(type, parts);
}

symbol member_of(symbol whole, element_type type, std::size_t offset) {
    const symbols all = components_of(whole);
    const auto rest = std::span(all).subspan(record_of(whole.type()).index_at(offset));
    return bundled(type, {rest.begin(), rest.end()});
}

/// The components, but with the values of 16-bit floats for their bits.
symbols compared_parts(symbol value) {
    if (is_short_float(value.type())) return {widened(value)};
    if (is_plain(value.type())) return {value};
    symbols parts;
    for (const component& next : record_of(value.type()).parts)
        std::ranges::copy(compared_parts(member_of(value, next.type, next.offset)),
                          std::back_inserter(parts));
    return parts;
}

symbol are_equal(symbol a, symbol b) {
    const element_type type = is_plain(a.type()) ? b.type() : a.type();
    symbols parts = compared_parts(converted(a, type));
    const symbols others = compared_parts(converted(b, type));
    for (std::size_t k = 0; k != parts.size(); ++k) parts[k] = parts[k].equals(others[k]);
    return folded(op::logical_and, parts);
}

symbol on_vecs(const node& operation, const symbols& operands) {
    const std::size_t lanes = lanes_of(form_among(
        {operands.front().type(), operands[operands.size() / 2].type(), operands.back().type()}));
    std::vector<symbols> given;
    for (const symbol next : operands) {
        given.push_back(components_of(next));
        given.back().resize(lanes, symbol(given.back().front()));
    }
    switch (operation.code) {
        case op::length: return magnitude(given[0]);
        case op::abs2:
        case op::inner: return folded(op::add, products(given[0], given.back()));
        case op::normalize: return bundled(operation.type, normalized(given[0]));
        case op::cross: return bundled(operation.type, cross_product(given[0], given[1]));
        default: break;
    }
    symbols parts;
    for (std::size_t lane = 0; lane != lanes; ++lane) {
        node plain{operation.code, scalar_of(operation.type)};
        for (std::size_t k = 0; k != given.size(); ++k) plain.operands.at(k) = given[k][lane].id;
        parts.push_back({operands[0].nodes, operands[0].nodes->add(plain)});
    }
    return bundled(operation.type, parts);
}

symbol on_records(const node& operation, const symbols& operands) {
    switch (operation.code) {
        case op::cast: return converted(operands[0], operation.type);
        case op::bit_cast: return with_same_bits(operands[0], operation.type);
        case op::where: return either(operands[0], operands[1], operands[2]);
        case op::equal: return are_equal(operands[0], operands[1]);
        case op::not_equal: return !are_equal(operands[0], operands[1]);
        case op::bundle:
            return prepended(operation.type, components_of(operands[0]), operation.operands[1]);
        case op::member: return member_of(operands[0], operation.type, operation.detail);
        case op::replace: {
            symbols parts = components_of(operands[0]);
            const auto first =
                std::span(parts).subspan(record_of(operands[0].type()).index_at(operation.detail));
            std::ranges::copy(components_of(operands[1]), first.begin());
            return bundled(operation.type, parts);
        }
        default: break;
    }
    if (is_complex(operands.front().type()) || is_complex(operands.back().type()))
        return on_complex(operation.code, operands.front(), operands.back());
    return on_vecs(operation, operands);
}

}  // namespace

node_id add_in_components(graph& nodes, const node& added) {
    if (added.code > op::bit_cast && (added.code < op::bundle || added.code > op::replace))
        return nodes.add(added);
    symbols operands;
    for_each_child(added, [&](node_id child) { operands.push_back({&nodes, child}); });
    const bool has_records =
        !is_plain(added.type) ||
        std::ranges::any_of(operands, [](symbol next) { return !is_plain(next.type()); });
    return has_records ? on_records(added, operands).id : nodes.add(added);
}

symbols components_of(symbol value) {
    if (is_plain(value.type())) return {value};
    symbols parts;
    for (const component& next : record_of(value.type()).components)
        parts.push_back(unary(op::member, next.type, value, next.offset));
    return parts;
}

symbol bundled(element_type type, const symbols& components) {
    if (is_plain(type)) return components.front();
    return prepended(type, std::span(components).first(record_of(type).components.size()), no_node);
}

symbol either(symbol condition, symbol a, symbol b) {
    symbols parts = components_of(a);
    const symbols others = components_of(b);
    for (std::size_t k = 0; k != parts.size(); ++k)
        if (parts[k].id != others[k].id) parts[k] = condition.select(parts[k], others[k]);
    return bundled(a.type(), parts);
}

power_of_two scale_for_squares(const symbols& values) {
    const symbol largest = largest_magnitude(values);
    const bool is_float = largest.type() == element_type::float32;
    const double exponent = is_float ? 90 : 600;
    const symbol is_small = largest < largest.like(is_float ? 0x1p-40 : 0x1p-400);
    const symbol is_large = largest > largest.like(is_float ? 0x1p40 : 0x1p400);
    const auto choose = [=](double small, double middling, double large) {
        return is_small.select(largest.like(small),
                               is_large.select(largest.like(large), largest.like(middling)));
    };
    const auto power = [=](double times) {
        return choose(std::exp2(times * exponent), 1, std::exp2(-times * exponent));
    };
    return {power(1), power(-1), power(-0.5),
            [=](double times) { return choose(times * exponent, 0, -times * exponent); }};
}

symbol magnitude(const symbols& values) {
    const symbol largest = largest_magnitude(values);
    const power_of_two scale = scale_for_squares(values);
    return largest.apply(op::isinf).select(
        largest, plain_length(scaled_by(values, scale.factor)) * scale.inverse);
}

}  // namespace sinter::detail
