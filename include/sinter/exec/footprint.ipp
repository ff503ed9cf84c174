#include <sinter/exec/footprint.hpp>

#include <bit>
#include <numeric>

#include <sinter/graph/indexing.hpp>

namespace sinter::detail {
namespace {

std::int64_t integer_at(const tape& recorded, node_id argument) {
    return convert({recorded[argument].type, recorded.value_at(argument)}, element_type::int64)
        .as<std::int64_t>();
}

std::int64_t floor_modulo(std::int64_t a, std::int64_t b) { return (a % b + b) % b; }

/// Interval arithmetic over index nodes. Here an interval includes its `last`.
class index_bounds {
public:
    index_bounds(const tape& recorded, const extents& space, interval positions)
        : tape_(recorded),
          columns_(space.rank() == 0 ? 1 : space.back()),
          positions_{positions.first, positions.last - 1} {}

    interval of(node_id id) const {
        if (id == no_node) return {0, 0};
        const auto [a, b, c] = tape_[id].operands;
        switch (tape_[id].code) {
            case op::position: return positions_;
            case op::row: return divided(positions_, columns_);
            case op::column: return {0, columns_ - 1};
            case op::table:
            case op::loop: return {0, integer_at(tape_, a) - 1};
            case op::checked: return {0, integer_at(tape_, b) - 1};
            case op::bounded: {
                const auto ends = std::bit_cast<std::array<std::int32_t, 2>>(tape_.value_at(id));
                return {ends[0], ends[1]};
            }
            case op::index_add: return sum(of(a), of(b));
            case op::index_multiply: return scaled(of(a), integer_at(tape_, b));
            case op::quotient: return divided(of(a), static_cast<std::int64_t>(tape_.value_at(id)));
            case op::rest: return wrapped(of(a), integer_at(tape_, c));
            case op::edge:
                return at_edge(of(a), integer_at(tape_, b),
                               static_cast<edge_rule>(tape_[id].detail % far_edge));
            default: return {integer_at(tape_, id), integer_at(tape_, id)};
        }
    }

private:
    static interval sum(interval a, interval b) { return {a.first + b.first, a.last + b.last}; }
    static interval divided(interval a, std::int64_t by) { return {a.first / by, a.last / by}; }

    static interval scaled(interval a, std::int64_t by) {
        return by >= 0 ? interval{a.first * by, a.last * by} : interval{a.last * by, a.first * by};
    }

    static interval wrapped(interval a, std::int64_t period) {
        const std::int64_t first = floor_modulo(a.first, period);
        return first + a.size() < period ? interval{first, first + a.size()}
                                         : interval{0, period - 1};
    }

    static interval at_edge(interval a, std::int64_t extent, edge_rule rule) {
        const std::int64_t top = extent - 1;
        if (rule == edge_rule::wrap) return wrapped(a, extent);
        if (rule != edge_rule::reflect)
            return {std::clamp<std::int64_t>(a.first, 0, top),
                    std::clamp<std::int64_t>(a.last, 0, top)};
        if (a.first < -top || a.last > 2 * top) return {0, top};
        const auto mirrored = [&](std::int64_t at) {
            return at < 0 ? -at : std::min(at, 2 * top - at);
        };
        const std::int64_t from = mirrored(a.first);
        const std::int64_t to = mirrored(a.last);
        return {a.first <= 0 && 0 <= a.last ? 0 : std::min(from, to),
                a.first <= top && top <= a.last ? top : std::max(from, to)};
    }

    const tape& tape_;
    std::int64_t columns_;
    interval positions_;
};

/// A number that divides every value of the index.
std::int64_t common_stride(const tape& recorded, node_id index) {
    if (index == no_node) return 0;
    const auto [a, b, unused] = recorded[index].operands;
    if (recorded[index].code == op::index_multiply) return integer_at(recorded, b);
    if (recorded[index].code != op::index_add) return 1;
    return std::gcd(common_stride(recorded, a), common_stride(recorded, b));
}

}  // namespace

interval footprint(const tape& recorded, node_id access, const extents& space, interval positions) {
    const node& place = recorded[access];
    if (place.code == op::dense_access || positions.empty()) return positions;
    const interval all{0, recorded.storage_at(place.operands[0]).shape.size()};
    if (all.empty()) return all;  // as a resident array is, which needs nothing from other parts
    const interval bounds = index_bounds(recorded, space, positions).of(place.operands[1]);
    const auto offset = static_cast<std::int64_t>(recorded.value_at(access));
    return interval{bounds.first + offset, bounds.last + offset + 1} & all;
}

bool may_overlap(const tape& recorded, node_id a, node_id b, const extents& space) {
    const interval all{0, space.size()};
    if ((footprint(recorded, a, space, all) & footprint(recorded, b, space, all)).empty())
        return false;
    if (recorded[a].code == op::dense_access || recorded[b].code == op::dense_access) return true;
    // Even and odd elements, or two columns, interleave but never meet.
    const std::int64_t stride = std::gcd(common_stride(recorded, recorded[a].operands[1]),
                                         common_stride(recorded, recorded[b].operands[1]));
    const auto distance = static_cast<std::int64_t>(recorded.value_at(a) - recorded.value_at(b));
    return stride == 0 || distance % stride == 0;
}

}  // namespace sinter::detail
