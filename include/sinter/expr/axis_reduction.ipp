#include <sinter/expr/axis_reduction.hpp>

#include <algorithm>
#include <bit>

#include <sinter/graph/reductions.hpp>

namespace sinter::detail {
namespace {

constexpr std::int64_t short_axis = frame::long_row;
constexpr std::int64_t longest_for_one_team = 1 << 13;
constexpr std::int64_t gpu_lanes_in_flight = 1 << 19;
constexpr std::int64_t cpu_cached_elements = 1 << 16;

extents joined(std::initializer_list<const extents*> shapes) {
    extents result;
    for (const extents* shape : shapes)
        for (const std::int64_t extent : *shape) result.push_back(extent);
    return result;
}

/// Roughly the kernel arguments that an expression needs.
std::size_t argument_bytes_of(const term& next) {
    std::size_t bytes = 0;
    for (const term* operand : next.operands)
        if (operand != nullptr) bytes += argument_bytes_of(*operand);
    if (next.kind > term_kind::cast) bytes += 16 + 8U * next.rank;
    if (next.kind == term_kind::host_record) bytes += size_of(next.type);
    return next.kind == term_kind::stencil ? bytes * next.get<stencil_map>().weights.size() : bytes;
}

/// The operand's axes are taken in the order outer, reduced, inner.
class axis_reduction {
public:
    axis_reduction(statement_writer& writer, const term& fold)
        : writer_(writer), fold_(fold), map_(fold.get<fold_map>()), operand_(*fold.operands[0]) {
        const auto last = static_cast<std::size_t>(std::bit_width(map_.reduced_axes));
        for (extents* group : {&outer_, &reduced_, &inner_}) {
            for (std::size_t axis = 0; axis != map_.from.rank(); ++axis) {
                if (group != (is_reduced(axis) ? &reduced_ : axis < last ? &outer_ : &inner_))
                    continue;
                group->push_back(map_.from[axis]);
                order_.push_back(axis);
            }
        }
        const context_state& state = writer.owner.state();
        const auto heaviest = std::ranges::max_element(state.weights) - state.weights.begin();
        device_ = &state.parts[static_cast<std::size_t>(heaviest)]->tuned;
        crosses_parts_ = state.parts.size() > 1 && is_reduced(0);
    }

    node_id lower(const frame& at) {
        if (const loop_kind team = team_of_row(at); team != loop_kind::serial)
            return row_fold(at, team);
        can_have_team_ = at.is_statement() && writer_.team != loop_kind::team_for_row;
        const bool is_inline =
            map_.to == at.shape && !at.repeats && (can_have_team_ || method() == loop_kind::serial);
        if (!is_inline) return writer_.load_stored(fold_, at);

        shrink_operand();
        while (!method()) fold_chunks();
        const loop_kind kind = method().value_or(loop_kind::serial);
        coordinates kept;
        for (std::size_t axis = 0; axis != at.shape.rank(); ++axis)
            if (!map_.keeps_axes || !is_reduced(axis)) kept.push_back(at.coordinate(axis));
        return fold_at(at, kept, at.position(), kind);
    }

private:
    bool is_reduced(std::size_t axis) const { return (map_.reduced_axes >> axis & 1U) != 0; }
    std::int64_t outputs() const { return outer_.size() * inner_.size(); }

    /// Nothing if chunks must be folded first.
    std::optional<loop_kind> method() const {
        const std::int64_t length = reduced_.size();
        const std::int64_t elements = length * outputs();
        const bool is_contiguous = inner_.size() == 1;
        // On a GPU even a short row is better read as a vector, by a team of one.
        if (length < short_axis)
            return device_->is_gpu() && is_contiguous && length >= 4 && can_have_team_
                       ? loop_kind::team_for_position
                       : loop_kind::serial;
        if (crosses_parts_) return std::nullopt;
        if (device_->is_gpu()) {
            if (!is_contiguous && 2 * outputs() >= gpu_lanes_in_flight) return loop_kind::serial;
            const bool suits_teams =
                is_contiguous
                    ? length <= longest_for_one_team || outputs() >= 256
                    : length <= longest_for_one_team && elements <= 2 * gpu_lanes_in_flight;
            return suits_teams ? std::optional(loop_kind::team_for_position) : std::nullopt;
        }
        const bool is_cached = elements <= cpu_cached_elements;
        if (!is_contiguous) return is_cached ? std::optional(loop_kind::serial) : std::nullopt;
        if (is_cached || outputs() >= 4 * static_cast<std::int64_t>(device_->compute_units))
            return loop_kind::team_for_position;
        return std::nullopt;
    }

    /// The team that can fold this once for the row that the frame runs along, if there is one.
    loop_kind team_of_row(const frame& at) const {
        const bool is_of_row = map_.keeps_axes && map_.from == at.shape &&
                               map_.reduced_axes == 1U << (map_.from.rank() - 1);
        if (!is_of_row || method() != loop_kind::team_for_position) return loop_kind::serial;
        if (at.has_rows() && writer_.team != loop_kind::team_for_position)
            return loop_kind::team_for_row;
        return at.team;
    }

    node_id row_fold(const frame& at, loop_kind team) {
        return writer_.recorded.once(
            {map_.capture, aspect_of(memory_of::view, writer_.root.id, 1)}, [&] {
                shrink_operand();
                coordinates kept;
                for (std::size_t axis = 0; axis != outer_.rank(); ++axis)
                    kept.push_back(at.coordinate(axis));
                return fold_at(at, kept, at.team_row ? *at.team_row : at.row(), team);
            });
    }

    /// What lies inside a loop cannot be cut at the argument limit later.
    void shrink_operand() {
        if (map_.from.size() == 0 ||
            2 * argument_bytes_of(operand_) <= writer_.owner.state().limits.argument_bytes)
            return;
        stored_operand_ = writer_.stored(operand_, map_.from);
        operand_ = term_of(stored_operand_);
    }

    /// The frame of one step, from the kept coordinates, the step and the row-major position.
    frame step_frame(const frame& outside, const extents& shape, coordinates kept,
                     const affine& step, std::optional<affine> position) const {
        const coordinates along = outside.indices.split(step, reduced_, reduced_.rank());
        kept.insert(kept.begin() + static_cast<std::ptrdiff_t>(outer_.rank()), along.begin(),
                    along.end());
        if (!position) {
            position.emplace().add(step, inner_.size());
            for (std::size_t axis = 0; axis != shape.rank(); ++axis)
                if (axis < outer_.rank() || axis >= outer_.rank() + reduced_.rank())
                    position->add(kept[axis], shape.stride(axis));
        }
        return {outside, shape, std::move(kept), std::move(position)};
    }

    node_id fold_at(const frame& at, const coordinates& kept, const affine& kept_position,
                    loop_kind kind) {
        if (kind != loop_kind::serial) writer_.team = kind;
        const node_id loop = writer_.indices.loop(writer_.indices.given(reduced_.size()), kind);
        const affine step = affine::of(loop);
        // With kept axes on one side only, the position needs no coordinates.
        std::optional<affine> position;
        if (outer_.rank() == 0) position.emplace(kept_position).add(step, inner_.size());
        if (inner_.rank() == 0) position.emplace().add(kept_position, reduced_.size()).add(step, 1);

        const extents shape = joined({&outer_, &reduced_, &inner_});
        frame inside = step_frame(at, shape, kept, step, position);
        if (kind != loop_kind::serial && reduced_.rank() == 1 && inner_.rank() == 0) {
            inside.team = kind;
            inside.team_row = kept_position;
        }
        return add_fold(writer_, inside, loop, loop, no_node);
    }

    node_id add_fold(statement_writer& writer, const frame& inside, node_id loop, node_id step,
                     node_id guard) {
        const node_id input =
            totals_.empty() ? element_at(writer, inside) : totals_at(writer, inside);
        const bool needs_step = totals_.empty() && (map_.kind == reduction_kind::argmin ||
                                                    map_.kind == reduction_kind::argmax);
        const node_id visit = writer.recorded.apply(op::visit, operand_.type, input,
                                                    needs_step ? step : no_node, guard);
        const node_id reducer =
            writer.reducer_for({map_.kind, fold_.operands[1], fold_.operands[2]}, operand_.type);
        return writer.recorded.apply(op::fold, fold_.type, visit, reducer, loop);
    }

    node_id element_at(statement_writer& writer, const frame& inside) const {
        if (std::ranges::is_sorted(order_)) return writer.lower(operand_, inside, operand_.type);
        coordinates at(order_.size());
        for (std::size_t k = 0; k != order_.size(); ++k) at[order_[k]] = inside.coordinate(k);
        return writer.lower(operand_, {inside, map_.from, std::move(at)}, operand_.type);
    }

    node_id totals_at(statement_writer& writer, const frame& inside) const {
        const frame flat = inside.reshaped_from(totals_.front()->shape);
        node_id rest = no_node;
        for (std::size_t k = totals_.size(); k-- != 0;)
            rest = writer.recorded.apply(op::tuple, totals_[k]->type, writer.load(totals_[k], flat),
                                         rest);
        return rest;
    }

    /// A contiguous axis is read fastest straight through.
    bool chunks_have_teams() const { return inner_.rank() == 0; }

    /// A GPU wants enough chunks to fill it. A CPU reads each row of a chunk as one stream, of
    /// which it can follow 32, unless the rows are so short that they make one stream.
    std::int64_t steps_for_chunk(std::int64_t row_length) const {
        if (chunks_have_teams()) return 2 * longest_for_one_team;
        if (!device_->is_gpu()) return row_length <= 64 ? 256 : device_->cpu_chunk_steps;
        return std::clamp<std::int64_t>(outputs() * reduced_.size() / gpu_lanes_in_flight, 16,
                                        1024);
    }

    /// Replaces the reduced axes by a shorter one, whose elements are totals.
    void fold_chunks() {
        // Short inner axes take several steps side by side, to make a row that is worth running
        // along.
        std::int64_t abreast = 1;
        const std::int64_t row_wanted = device_->is_gpu() ? 1024 : frame::long_row;
        if (inner_.size() < frame::long_row && !chunks_have_teams())
            while (abreast * inner_.size() < row_wanted && 16 * abreast <= reduced_.size())
                abreast *= 2;
        const std::int64_t rows = (reduced_.size() + abreast - 1) / abreast;
        const std::int64_t most_steps = steps_for_chunk(abreast * inner_.size());
        const std::int64_t least_chunks = crosses_parts_ ? 4 : 1;
        const std::int64_t chunks = std::max((rows + most_steps - 1) / most_steps, least_chunks);
        const std::int64_t steps = (rows + chunks - 1) / chunks;

        const extents outer = outer_.rank() == 0 ? outer_ : extents{outer_.size()};
        const extents middle{chunks};
        const extents row = abreast == 1 ? inner_ : extents{abreast * inner_.size()};
        const extents space = joined({&outer, &middle, &row});
        statement_writer earlier(writer_, space);
        const node_id fold = chunk_fold(earlier, steps, abreast);

        std::vector<storage_handle> totals;
        for (const element_type type :
             total_types(map_.kind, operand_.type, earlier.indices.type)) {
            const auto which = static_cast<std::uint16_t>(totals.size());
            totals.push_back(make_storage(earlier.owner, type, space));
            earlier.store(totals.back(),
                          earlier.recorded.add({op::total, type, which, {fold, no_node, no_node}}));
        }
        earlier.end();
        totals_ = std::move(totals);
        reduced_ = {chunks * abreast};
    }

    node_id chunk_fold(statement_writer& earlier, std::int64_t steps, std::int64_t abreast) {
        const frame& at = earlier.root;
        index_writer& indices = earlier.indices;
        const std::size_t chunk_axis = outer_.rank() == 0 ? 0 : 1;
        const affine outer = chunk_axis == 0 ? affine{} : at.coordinate(0);
        if (chunks_have_teams()) earlier.team = loop_kind::team_for_position;
        const node_id loop = indices.loop(indices.given(steps), earlier.team);

        // Abreast, an element's place is counted in elements; otherwise in steps of the axis.
        const std::int64_t unit = abreast == 1 ? 1 : inner_.size();
        affine place;
        place.add(at.coordinate(chunk_axis), steps * abreast * unit)
            .add(affine::of(loop), abreast * unit);
        if (abreast != 1) place.add(at.coordinate(chunk_axis + 1), 1);
        const node_id wanted = indices.node_of(place);
        const node_id guard = indices.less(wanted, indices.given(reduced_.size() * unit));
        const node_id safe = indices.edge(wanted, reduced_.size() * unit, edge_rule::clamp);

        const extents shape = joined({&outer_, &reduced_, &inner_});
        affine position;
        position.add(outer, reduced_.size() * inner_.size())
            .add(affine::of(safe), inner_.size() / unit);
        coordinates kept = indices.split(outer, outer_, outer_.rank());
        node_id step = safe;
        if (abreast == 1) {
            for (std::size_t axis = 0; axis != inner_.rank(); ++axis) {
                kept.push_back(at.coordinate(chunk_axis + 1 + axis));
                position.add(kept.back(), inner_.stride(axis));
            }
        } else if (inner_.rank() != 0) {
            const extents along{reduced_.size()};
            const extents slab = joined({&along, &inner_});
            const coordinates within = indices.split(affine::of(safe), slab, slab.rank());
            step = within.front().parts.front().index;
            kept.insert(kept.end(), within.begin() + 1, within.end());
        }
        return add_fold(earlier, step_frame(at, shape, kept, affine::of(step), position), loop,
                        step, guard);
    }

    statement_writer& writer_;
    const term& fold_;
    const fold_map& map_;
    term operand_;
    storage_handle stored_operand_;
    extents outer_;
    extents reduced_;
    extents inner_;
    boost::container::small_vector<std::size_t, max_rank> order_;
    const policy* device_ = nullptr;
    bool crosses_parts_ = false;
    bool can_have_team_ = false;
    std::vector<storage_handle> totals_;  ///< Once chunks have been folded.
};

}  // namespace

node_id lower_axis_reduction(statement_writer& writer, const term& fold, const frame& at) {
    return axis_reduction(writer, fold).lower(at);
}

}  // namespace sinter::detail
