#include <sinter/algorithm/part_sort.hpp>

#include <algorithm>

#include <sinter/codegen/skeleton/merge_sort.hpp>

namespace sinter::detail {
namespace tuning {
inline constexpr std::size_t merge_item_bytes = 64;  // for each work-item, where there is PTX
inline constexpr std::size_t portable_merge_item_bytes = 32;
inline constexpr std::int64_t cpu_merge_items = 4;  // sorted in registers
inline constexpr std::int64_t cpu_least_merged_run = 1 << 12;
}  // namespace tuning

namespace {

class merge_sorter {
public:
    merge_sorter(skeleton_launch& launcher, part_sort& sorted)
        : launcher_(launcher),
          sorted_(sorted),
          device_(*launcher.state.parts[sorted.part]),
          size_(launcher.shares[sorted.part].size()) {
        const std::size_t key_bytes = sorted.keys.element_bytes();
        const std::size_t widest =
            std::max({key_bytes, sorted.items.element_bytes(), std::size_t{4}});
        const std::size_t items =
            (device_.tuned.ptx ? tuning::merge_item_bytes : tuning::portable_merge_item_bytes) /
                widest |
            1U;
        // A key and two places for each element, and a start for each work-item.
        const std::size_t local_bytes =
            (tuning::gpu_group_size + 1) * (items * (key_bytes + 2 * sizeof(std::uint16_t)) + 4);
        if (launcher.has_groups(sorted.part, local_bytes)) {
            group_size_ = static_cast<std::int64_t>(tuning::gpu_group_size);
            items_ = static_cast<std::int64_t>(items);
            tile_ = group_size_ * items_;
        } else {
            tile_ = launcher.run_length(sorted.part, tuning::cpu_least_merged_run);
        }
        tiles_ = divide_up(size_, tile_);
    }

    void sort(bool reads_inputs) {
        if (group_size_ == 1)
            sort_in_runs(reads_inputs);
        else
            sort_in_groups(reads_inputs);
    }

private:
    void sort_in_groups(bool reads_inputs) {
        if (tiles_ != 1) splits_ = allocate_elements(device_, element_type::int64, tiles_ + 1);
        launch(skeletons::sort_tiles, tiles_, tile_, reads_inputs);
        sorted_.swap();
        for (std::int64_t width = tile_; width < size_; width *= 2) {
            launch(skeletons::split_merges, divide_up(tiles_, group_size_ - 1), width);
            launch(skeletons::merge_tiles, tiles_, width);
            sorted_.swap();
        }
    }

    void sort_in_runs(bool reads_inputs) {
        const std::int64_t longest = std::min(tile_, size_);
        launch(skeletons::sort_runs, tiles_, longest, reads_inputs);
        sorted_.swap();
        for (std::int64_t width = items_; width < longest; width *= 2) sorted_.swap();
        for (std::int64_t width = tile_; width < size_; width *= 2) {
            launch(skeletons::merge_runs, tiles_, width);
            sorted_.swap();
        }
    }

    void launch(const skeleton& text, std::int64_t groups, std::int64_t width,
                bool reads_inputs = false) {
        launcher_.launch(launcher_.build(sorted_.part, text, group_size_, {&items_, 1}), groups,
                         {sorted_.keys.own, &sorted_.keys.spare, sorted_.items.own,
                          &sorted_.items.spare, &splits_},
                         {tile_, width, reads_inputs});
    }

    skeleton_launch& launcher_;
    part_sort& sorted_;
    part_state& device_;
    std::int64_t size_;
    std::int64_t group_size_ = 1;
    std::int64_t items_ = tuning::cpu_merge_items;
    std::int64_t tile_ = 0;
    std::int64_t tiles_ = 0;
    buffer splits_;
};

}  // namespace

void merge_sort(skeleton_launch& launcher, part_sort& sorted, bool reads_inputs) {
    merge_sorter(launcher, sorted).sort(reads_inputs);
}

}  // namespace sinter::detail
