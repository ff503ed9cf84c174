#include <sinter/algorithm/part_sort.hpp>

#include <algorithm>
#include <limits>

#include <sinter/base/element_value.hpp>
#include <sinter/codegen/skeleton/radix_sort.hpp>

namespace sinter::detail {
namespace {

using skeletons::prefix_source;

class radix_sorter {
public:
    radix_sorter(skeleton_launch& launcher, part_sort& sorted, const key_order& order)
        : launcher_(launcher),
          sorted_(sorted),
          order_(order),
          device_(*launcher.state.parts[sorted.part]),
          word_bytes_(size_of(launcher.index_type)) {
        const policy& tuned = device_.tuned;
        const auto widest = static_cast<std::int64_t>(
            std::max({sorted.keys.element_bytes(), sorted.items.element_bytes(), std::size_t{4}}));
        group_size_ =
            tuned.ptx ? tuned.radix_group_size : static_cast<std::int64_t>(tuning::gpu_group_size);
        items_ = (tuned.ptx ? tuned.radix_item_bytes : tuning::portable_radix_item_bytes) / widest;
        // A lone tile is quickest with few keys for each work-item.
        if (tuned.ptx && launcher.shares[sorted.part].size() * widest <=
                             tuning::small_radix_group_size * tuning::small_radix_item_bytes) {
            group_size_ = tuning::small_radix_group_size;
            items_ = tuning::small_radix_item_bytes / widest;
        }
        tile_ = group_size_ * items_;
        const auto of_warps = static_cast<std::size_t>(group_size_) * 32 * (tuned.ptx ? 1 : 2);
        if (!launcher.has_groups(sorted.part, static_cast<std::size_t>(tile_ * widest) + of_warps +
                                                  2 * skeletons::radix_digits * word_bytes_)) {
            group_size_ = 1;
            tile_ = launcher.run_length(sorted.part, tuning::cpu_least_sorted_run);
        } else if (tuned.ptx) {
            source_ = prefix_source::look_back;
        }
        tiles_ = divide_up(launcher.shares[sorted.part].size(), tile_);
    }

    void sort(std::int64_t passes, bool reads_inputs) {
        if (tiles_ == 1) return launch(source_, 0, passes, reads_inputs);
        board_ = device_.commands.allocate(static_cast<std::size_t>(tiles_) *
                                           skeletons::radix_digits * word_bytes_);
        if (source_ == prefix_source::look_back) count_all_digits(reads_inputs);
        for (std::int64_t pass = 0; pass != passes; ++pass, reads_inputs = false) {
            if (source_ == prefix_source::known) {
                launch(prefix_source::none, pass, pass + 1, reads_inputs);
                launcher_.launch(launcher_.build(sorted_.part, skeletons::sum_digits, group_size_),
                                 1, {&board_}, {tiles_});
            }
            launch(source_, pass, pass + 1, reads_inputs);
        }
    }

private:
    skeleton_launch::built build(const skeleton& text, std::int64_t group_size,
                                 prefix_source source, std::int64_t items) const {
        const std::array<std::int64_t, 8> constants{order_[0],
                                                    order_[1],
                                                    order_[2],
                                                    order_[3],
                                                    static_cast<std::int64_t>(source),
                                                    tiles_ == 1,
                                                    items,
                                                    device_.tuned.radix_window};
        return launcher_.build(sorted_.part, text, group_size, constants,
                               tiles_ == 1 ? 0 : device_.tuned.radix_registers);
    }

    void count_all_digits(bool reads_inputs) {
        constexpr std::int64_t group_size = 512;
        constexpr std::int64_t vectors_at_once = 4;
        digit_counts_ = device_.commands.allocate(sorted_.keys.element_bytes() *
                                                  skeletons::radix_digits * word_bytes_);
        device_.commands.zero(digit_counts_, 0, digit_counts_.size());
        const std::int64_t groups = std::min(
            divide_up(tiles_, 2), 4 * static_cast<std::int64_t>(device_.tuned.compute_units));
        launcher_.launch(build(skeletons::count_digits, group_size, source_, vectors_at_once),
                         groups, {sorted_.keys.own, &board_, &digit_counts_},
                         {static_cast<std::int64_t>(board_.size() / word_bytes_), reads_inputs});
    }

    void launch(prefix_source source, std::int64_t first_pass, std::int64_t last_pass,
                bool reads_inputs) {
        // Other cores hold the lines that a run writes, and a plain store would wait for each.
        const bool streams = tiles_ != 1;
        launcher_.launch(build(group_size_ == 1 ? skeletons::radix_runs : skeletons::radix_tiles,
                               group_size_, source, items_),
                         tiles_,
                         {sorted_.keys.own, &sorted_.keys.spare, sorted_.items.own,
                          &sorted_.items.spare, &board_, &digit_counts_},
                         {first_pass, last_pass, reads_inputs, tile_, streams});
        if (source != prefix_source::none && (last_pass - first_pass) % 2 != 0) sorted_.swap();
    }

    skeleton_launch& launcher_;
    part_sort& sorted_;
    const key_order& order_;
    part_state& device_;
    std::size_t word_bytes_;
    std::int64_t group_size_ = 0;
    std::int64_t items_ = 0;
    std::int64_t tile_ = 0;
    std::int64_t tiles_ = 0;
    prefix_source source_ = prefix_source::known;
    buffer board_;
    buffer digit_counts_;
};

}  // namespace

key_order order_of(element_type key, bool is_descending) {
    std::int64_t infinity = 0;
    if (is_real(key) && is_floating(scalar_of(key))) {
        const element_value value =
            element_value::of(number::of(std::numeric_limits<double>::infinity()), key);
        infinity = static_cast<std::int64_t>(value.plain(integer_type(size_of(key), false)).bits);
    }
    return {8 * static_cast<std::int64_t>(size_of(key)), is_signed_integer(key), infinity,
            is_descending};
}

void radix_sort(skeleton_launch& launcher, part_sort& sorted, const key_order& order,
                std::int64_t bytes, bool reads_inputs) {
    radix_sorter(launcher, sorted, order).sort(bytes, reads_inputs);
}

}  // namespace sinter::detail
