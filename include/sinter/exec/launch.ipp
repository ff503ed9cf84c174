#include <sinter/exec/launch.hpp>

#include <cstring>

#include <sinter/codegen/geometry.hpp>
#include <sinter/exec/exchange.hpp>

namespace sinter::detail {
namespace {

/// One kernel of a plan, over every part.
class kernel_run {
public:
    kernel_run(context_state& state, const tape& recorded, planned_kernel& planned,
               std::size_t first_fault_word)
        : state_(state),
          tape_(recorded),
          planned_(planned),
          buffers_(planned.arguments().buffers),
          first_fault_word_(first_fault_word),
          total_words_(planned.arguments().scratch_words) {}

    void run() {
        const partition shares = partition_of(tape_.shape_at(planned_.space), state_.weights);
        for (std::size_t part = 0; part != shares.size(); ++part)
            if (!shares[part].empty()) build(part);
        prepare_arrays();
        if (shares.size() > 1) replicate(shares);
        const bool is_split = shares.front().size() != tape_.shape_at(planned_.space).size();
        if (is_split && total_words_ != 0) {
            reduce_in_pieces(shares);
        } else {
            for (std::size_t part = 0; part != shares.size(); ++part)
                if (!shares[part].empty()) launch(part, shares[part]);
        }
        publish();
    }

private:
    storage& array_of(const buffer_parameter& parameter) const {
        return tape_.storage_at(parameter.array);
    }

    void build(std::size_t part) {
        planned_kernel::on_part& code = planned_.parts[part];
        if (!code.built)
            code.built =
                state_.parts[part]->commands.build(code.source.text, generated_kernel_name);
    }

    void prepare_arrays() {
        for (const buffer_parameter& parameter : buffers_) {
            storage& data = array_of(parameter);
            if (parameter.renamed)
                fresh_.emplace_back(&parameter, make_storage(data.owner, data.type, data.shape))
                    .second->reserve();
            else if (parameter.overwrites && !parameter.reads)
                data.reserve();
            else
                data.materialise();
        }
    }

    /// Sends each part the single elements that it reads and does not hold.
    void replicate(const partition& shares) {
        exchange moves;
        for (const buffer_parameter& parameter : buffers_) {
            if (parameter.writes || tape_[parameter.access].code == op::dense_access) continue;
            storage& data = array_of(parameter);
            const interval all{0, data.shape.size()};
            data.replicas.resize(shares.size());
            for (std::size_t part = 0; part != shares.size(); ++part) {
                if (shares[part].empty() || data.parts[part].range.contains(all) ||
                    data.replicas[part].memory)
                    continue;
                data.replicas[part] = data.allocate(part, all);
                moves.fetch(data, all, data, part, data.replicas[part]);
            }
        }
        moves.run();
    }

    const window& window_for(const buffer_parameter& parameter, std::size_t part) const {
        for (const auto& [renamed, fresh] : fresh_)
            if (renamed == &parameter) return fresh->parts[part];
        const storage& data = array_of(parameter);
        const bool is_remote = data.parts[part].range.empty() && !data.replicas.empty();
        return is_remote ? data.replicas[part] : data.parts[part];
    }

    buffer_range totals_in(std::size_t part, std::size_t first_word) const {
        part_state& device = *state_.parts[part];
        return {&device.commands, &device.scratch, 8 * first_word, 8 * total_words_};
    }

    /// Each part hands on its total, and the first part folds those in one more launch.
    void reduce_in_pieces(const partition& shares) {
        const std::size_t totals_at = 1 + total_words_;
        build(0);
        state_.parts[0]->reserve_scratch(totals_at + (shares.size() + 1) * total_words_);
        exchange moves;
        std::size_t count = 0;
        for (std::size_t part = 0; part != shares.size(); ++part) {
            if (shares[part].empty()) continue;
            launch(part, shares[part], 1);
            moves.move(totals_in(part, 1), totals_in(0, totals_at + count++ * total_words_));
        }
        moves.run();
        launch(0, {}, 0, count);
    }

    void launch(std::size_t part, interval share, std::size_t hand_on_at = 0,
                std::size_t earlier_totals = 0) {
        part_state& device = *state_.parts[part];
        const auto& [source, built] = planned_.parts[part];
        geometry sizes = geometry_for(source, device.tuned, share.first, share.size());
        sizes[launch_value::fault_base] = static_cast<std::int64_t>(first_fault_word_);

        if (total_words_ != 0) {
            sizes[launch_value::totals_at] = static_cast<std::int64_t>(1 + total_words_);
            sizes[launch_value::earlier_totals] = static_cast<std::int64_t>(earlier_totals);
            sizes[launch_value::hand_on_at] = static_cast<std::int64_t>(hand_on_at);
            device.reserve_scratch(
                1 + (1 + earlier_totals + static_cast<std::size_t>(sizes.groups)) * total_words_);
        }

        unsigned index = 0;
        for (const buffer_parameter& parameter : buffers_)
            built->set_buffer(index++, window_for(parameter, part).memory);
        if (source.arguments.has_checks) built->set_buffer(index++, device.fault_words);
        if (total_words_ != 0) built->set_buffer(index++, device.scratch);

        // Each field is written as eight bytes, of which the next field overwrites the excess.
        std::array<std::byte, largest_argument_bytes + 8> bytes;  // NOLINT(*-member-init)
        for (const field& next : source.arguments.fields) {
            std::uint64_t value = 0;
            if (next.from == field::source::tape)
                value = tape_.value_at(static_cast<node_id>(next.which));
            else if (next.from == field::source::launch)
                value = static_cast<std::uint64_t>(sizes.values[next.which]);
            else
                value =
                    tape_.value_at(buffers_[next.which].access) -
                    static_cast<std::uint64_t>(window_for(buffers_[next.which], part).range.first);
            std::memcpy(&bytes[next.offset], &value, sizeof value);
        }
        built->set_bytes(index, bytes.data(), source.arguments.field_bytes);
        device.launch(*built, sizes.groups);
        if (state_.has_several_devices) device.commands.flush();
    }

    void publish() {
        for (const auto& [renamed, fresh] : fresh_)
            std::swap(array_of(*renamed).parts, fresh->parts);
        for (const buffer_parameter& parameter : buffers_)
            if (parameter.writes) array_of(parameter).mark_written();
        for (const node_id local : planned_.releases) tape_.storage_at(local).release();
    }

    context_state& state_;
    const tape& tape_;
    planned_kernel& planned_;
    const std::vector<buffer_parameter>& buffers_;
    std::size_t first_fault_word_;
    std::size_t total_words_;
    std::vector<std::pair<const buffer_parameter*, storage_handle>> fresh_;
};

}  // namespace

void run(context_state& state, tape& recorded) {
    const std::unique_ptr<tape, decltype([](tape* done) { done->clear(); })> clear(&recorded);
    plan& planned = state.plans.plan_for(state, recorded);
    for (const temporary& needed : planned.temporaries) {
        const context owner = recorded.arrays().front().data->owner;
        recorded.array(make_storage(owner, needed.type, recorded.shape_at(needed.space_origin)));
    }
    const std::size_t first_fault_word = state.faults.reserve(state, planned.faults.words);
    for (planned_kernel& next : planned.kernels)
        kernel_run(state, recorded, next, first_fault_word).run();
    state.faults.follow(planned.faults, first_fault_word, recorded);
}

}  // namespace sinter::detail
