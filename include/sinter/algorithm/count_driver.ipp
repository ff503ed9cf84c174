#include <sinter/algorithm/count_driver.hpp>

#include <algorithm>
#include <bit>

#include <sinter/codegen/skeleton/histogram.hpp>
#include <sinter/exec/exchange.hpp>
#include <sinter/expr/skeleton_terms.hpp>

namespace sinter::detail {
namespace tuning {
inline constexpr std::int64_t count_group_size = 1024;  // where there is PTX
inline constexpr std::int64_t count_groups_per_unit = 2;
inline constexpr std::int64_t portable_count_groups_per_unit = 4;
inline constexpr std::int64_t count_registers = 32;  // so that two groups run together
inline constexpr std::int64_t count_vectors_at_once = 4;
inline constexpr std::int64_t least_counted_by_item = 8;
inline constexpr std::size_t most_local_counter_bytes = 48 << 10;
inline constexpr std::int64_t gpu_counter_copies = 32;
inline constexpr std::int64_t cpu_counter_copies = 8;
inline constexpr std::int64_t cpu_cached_counters = 6144;
inline constexpr std::int64_t cpu_least_counted_run = 1 << 16;
inline constexpr std::int64_t cpu_least_counted_by_bin = 8;
}  // namespace tuning

namespace {

/// A group's counters have 32 bits.
constexpr std::int64_t most_counted_by_group = std::int64_t{1} << 31;

/// Counts one part's share into a whole table of totals.
class part_counter {
public:
    part_counter(skeleton_launch& launcher, std::size_t part, std::int64_t bins)
        : launcher_(launcher),
          part_(part),
          device_(*launcher.state.parts[part]),
          size_(launcher.shares[part].size()),
          bins_(bins),
          totals_(allocate_elements(device_, element_type::int64, bins)) {}

    buffer count() && {
        if (launcher_.has_groups(part_, 2 * runtime_local_bytes))
            count_in_groups();
        else
            count_in_runs();
        return std::move(totals_);
    }

private:
    /// Left for the runtime's own use.
    static constexpr std::size_t runtime_local_bytes = 1024;

    /// A power of two, or 0 if not even one table fits.
    std::int64_t copies_within(std::int64_t counters, std::int64_t most) const {
        return static_cast<std::int64_t>(
            std::bit_floor(static_cast<std::uint64_t>(std::min(counters / (bins_ + 1), most))));
    }

    void clear_totals() { device_.commands.zero(totals_, 0, totals_.size()); }

    void count_in_groups() {
        const policy& tuned = device_.tuned;
        const std::size_t local_bytes = std::min(
            device_.commands.target().info().local_memory_bytes, tuning::most_local_counter_bytes);
        const auto counters =
            static_cast<std::int64_t>((local_bytes - runtime_local_bytes) / sizeof(std::uint32_t));
        const std::int64_t copies = copies_within(counters, tuning::gpu_counter_copies);
        const std::int64_t group_size =
            tuned.ptx ? tuning::count_group_size : static_cast<std::int64_t>(tuned.group_size);
        const std::int64_t resident =
            static_cast<std::int64_t>(tuned.compute_units) *
            (tuned.ptx ? tuning::count_groups_per_unit : tuning::portable_count_groups_per_unit);
        const std::int64_t groups = std::max(
            std::min(divide_up(size_, group_size * tuning::least_counted_by_item), resident),
            divide_up(size_, most_counted_by_group));

        const std::array constants{copies != 0 ? counters : 0, tuning::count_vectors_at_once};
        const auto code = launcher_.build(part_, skeletons::count_in_groups, group_size, constants,
                                          tuning::count_registers);
        std::uint32_t epoch = 0;
        if (copies == 0 || (groups != 1 && !tuned.ptx))
            clear_totals();
        else if (groups != 1)
            epoch = device_.next_epoch(sizeof(std::uint64_t));
        launcher_.launch(code, groups, {&totals_, nullptr, &device_.board},
                         {bins_, copies, epoch, 0, 0});
    }

    void count_in_runs() {
        const std::int64_t copies = std::max<std::int64_t>(
            copies_within(tuning::cpu_cached_counters, tuning::cpu_counter_copies), 1);
        const std::int64_t least =
            std::max(tuning::cpu_least_counted_run, bins_ * tuning::cpu_least_counted_by_bin);
        const std::int64_t length =
            std::min(launcher_.run_length(part_, least), most_counted_by_group);
        const std::int64_t runs = divide_up(size_, length);
        // Cores that wrote to one page would take lines from each other by prefetching.
        constexpr std::int64_t page_words = 1024;
        const std::int64_t table_words = (bins_ + 1) * copies + page_words;
        const buffer tables = allocate_elements(device_, element_type::uint32, runs * table_words);
        if (runs != 1) clear_totals();
        launcher_.launch(launcher_.build(part_, skeletons::count_in_runs, 1), runs,
                         {&totals_, &tables, nullptr}, {bins_, copies, 0, length, table_words});
    }

    skeleton_launch& launcher_;
    std::size_t part_;
    part_state& device_;
    std::int64_t size_;
    std::int64_t bins_;
    buffer totals_;
};

struct part_counts {
    std::size_t part;
    window totals;
};

/// The first part takes the others' totals into its own.
void add_part_counts(skeleton_launch& launcher, const storage& result,
                     std::span<const part_counts> parts) {
    const auto& [first, totals] = parts.front();
    const std::int64_t bins = totals.range.size();
    const auto rows = static_cast<std::int64_t>(parts.size()) - 1;
    const window others = result.allocate(first, {0, rows * bins});
    exchange moves;
    std::int64_t filled = 0;
    for (const part_counts& next : parts.subspan(1)) {
        moves.move(result.bytes_in(next.part, next.totals, totals.range),
                   result.bytes_in(first, others, {filled, filled + bins}));
        filled += bins;
    }
    moves.run();
    const auto group_size =
        static_cast<std::int64_t>(launcher.state.parts[first]->tuned.group_size);
    launcher.launch(launcher.build(first, skeletons::add_counts, group_size),
                    divide_up(bins, group_size), {&totals.memory, &others.memory}, {bins, rows});
}

}  // namespace

storage_handle count_bins(const term& numbers, std::int64_t bins) {
    const skeleton_terms inputs({&numbers}, nullptr);
    storage_handle result = make_storage(inputs.owner(), element_type::int64, {bins});
    if (inputs.shape().size() == 0 || bins == 0) return result;
    inputs.run([&](skeleton_launch& launcher) {
        std::vector<part_counts> parts;
        for (std::size_t part = 0; part != launcher.shares.size(); ++part)
            if (!launcher.shares[part].empty())
                parts.push_back({part, {{0, bins}, part_counter(launcher, part, bins).count()}});
        if (parts.size() != 1) add_part_counts(launcher, *result, parts);
        if (launcher.shares.size() == 1) {
            result->parts[0] = std::move(parts[0].totals);
        } else {
            result->reserve();
            exchange moves;
            moves.write_back(*result, parts[0].part, parts[0].totals);
            moves.run();
        }
        launcher.publish(*result);
    });
    return result;
}

}  // namespace sinter::detail
