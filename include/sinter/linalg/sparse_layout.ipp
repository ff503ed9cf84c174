#include <sinter/linalg/sparse_layout.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

#include <sinter/base/record.hpp>
#include <sinter/exec/context_state.hpp>
#include <sinter/exec/sparse_storage.hpp>
#include <sinter/linalg/sparse_blocks.hpp>

namespace sinter::detail {
namespace {

constexpr std::int64_t most_slots = 128;
/// Below this a launch costs more than reading some padding.
constexpr std::int64_t few_entries = 1 << 20;
constexpr std::int64_t negligible_bytes = 32 << 10;

storage_handle resident_array(const context& owner, element_type type) {
    storage_handle result = make_storage(owner, type, {0});
    result->mark_written();
    return result;
}

class sparse_planner {
public:
    sparse_planner(sparse_storage& matrix, const sparse_pattern& pattern, const void* values)
        : matrix_(matrix),
          pattern_(pattern),
          state_(matrix.owner.state()),
          values_(values, pattern.column_indices.size(), matrix.type),
          row_shares_(partition_of({pattern.rows}, state_.weights)) {}

    void lay_out() {
        if (!values_.table.empty()) {
            matrix_.table = resident_array(matrix_.owner, matrix_.type);
            for (std::size_t part = 0; part != state_.parts.size(); ++part)
                matrix_.table->parts[part].memory = uploaded(*state_.parts[part], values_.table);
        }
        sparse_slots slots{0, {0, 1}, nullptr, nullptr};
        for (std::int64_t row = 0; row != pattern_.rows; ++row) {
            const std::span<const std::int32_t> columns = pattern_.row(row);
            if (columns.empty()) continue;
            slots.width = std::max(slots.width, std::ssize(columns));
            slots.offset_range =
                hull_of(slots.offset_range, {columns.front() - row, columns.back() - row + 1});
        }
        const bool is_narrow = interval{-32767, 32768}.contains(slots.offset_range);
        if (!suits_slots(slots, is_narrow ? 2 : 4)) return fill_blocks();
        matrix_.slots = slots;
        if (is_narrow)
            fill_slots<std::int16_t>();
        else
            fill_slots<std::int32_t>();
    }

private:
    bool suits_slots(const sparse_slots& slots, std::int64_t offset_bytes) const {
        if (slots.width > most_slots) return false;
        // A part is sent the whole band beyond its ends, which should be little more than it needs.
        if (state_.parts.size() > 1 &&
            (pattern_.rows != pattern_.columns ||
             slots.offset_range.size() > 8 + pattern_.rows / (2 * std::ssize(state_.parts))))
            return false;
        const std::int64_t entry_bytes = offset_bytes + static_cast<std::int64_t>(values_.bytes);
        const std::int64_t padded = slots.width * pattern_.rows * entry_bytes;
        const std::int64_t compressed =
            matrix_.entries * (4 + static_cast<std::int64_t>(size_of(matrix_.type))) +
            4 * pattern_.rows;
        if (matrix_.entries <= few_entries)
            return padded <= std::max(negligible_bytes, compressed * 4 / 3);
        return padded <= (matrix_.entries * entry_bytes + 2 * pattern_.rows) * 6 / 5;
    }

    template <class Offset>
    void fill_slots() {
        sparse_slots& slots = matrix_.slots;
        slots.offsets = resident_array(matrix_.owner, element_type_of<Offset>);
        slots.values =
            resident_array(matrix_.owner, matrix_.table ? element_type::uint8 : matrix_.type);
        for (std::size_t part = 0; part != row_shares_.size(); ++part) {
            const interval share = row_shares_[part];
            if (share.empty()) continue;
            const auto stride = static_cast<std::size_t>(slot_stride(share.size()));
            std::vector<Offset> offsets(stride * static_cast<std::size_t>(slots.width),
                                        std::numeric_limits<Offset>::min());
            std::vector<std::byte> values(offsets.size() * values_.bytes);
            auto entry = static_cast<std::size_t>(
                pattern_.row_starts[static_cast<std::size_t>(share.first)]);
            for (std::int64_t row = share.first; row != share.last; ++row) {
                auto slot = static_cast<std::size_t>(row - share.first);
                for (const std::int32_t column : pattern_.row(row)) {
                    offsets[slot] = static_cast<Offset>(column - row);
                    std::memcpy(&values[slot * values_.bytes], values_.at(entry++), values_.bytes);
                    slot += stride;
                }
            }
            slots.offsets->parts[part].memory = uploaded(*state_.parts[part], offsets);
            slots.values->parts[part].memory = uploaded(*state_.parts[part], values);
        }
    }

    /// The columns of some rows that lie outside a range, in order.
    std::vector<std::int32_t> columns_beyond(interval rows, interval own) const {
        std::vector<std::int32_t> found;
        if (own.size() == pattern_.columns) return found;
        for (std::int64_t row = rows.first; row != rows.last; ++row)
            for (const std::int32_t column : pattern_.row(row))
                if (column < own.first || column >= own.last) found.push_back(column);
        std::ranges::sort(found);
        found.erase(std::unique(found.begin(), found.end()), found.end());
        return found;
    }

    void fill_blocks() {
        const partition column_shares = partition_of({pattern_.columns}, state_.weights);
        matrix_.parts.resize(state_.parts.size());
        std::vector<std::vector<std::int32_t>> sent(matrix_.parts.size());
        for (std::size_t part = 0; part != matrix_.parts.size(); ++part) {
            const std::vector<std::int32_t> needed =
                columns_beyond(row_shares_[part], column_shares[part]);
            fill_part(part, column_shares[part], needed);
            auto next = needed.begin();
            for (std::size_t from = 0; from != matrix_.parts.size(); ++from) {
                for (; next != needed.end() && *next < column_shares[from].last; ++next)
                    sent[from].push_back(
                        static_cast<std::int32_t>(*next - column_shares[from].first));
                matrix_.parts[from].sent_ends.push_back(std::ssize(sent[from]));
            }
        }
        for (std::size_t part = 0; part != sent.size(); ++part)
            matrix_.parts[part].sent_positions = uploaded(*state_.parts[part], sent[part]);
    }

    void fill_part(std::size_t part, interval own_columns,
                   const std::vector<std::int32_t>& needed) {
        const interval share = row_shares_[part];
        auto entry =
            static_cast<std::size_t>(pattern_.row_starts[static_cast<std::size_t>(share.first)]);
        block_builder own(values_, static_cast<std::size_t>(
                                       pattern_.row_starts[static_cast<std::size_t>(share.last)]) -
                                       entry);
        block_builder far(values_, 0);
        for (std::int64_t row = share.first; row != share.last; ++row) {
            bool reaches_far = false;
            for (const std::int32_t column : pattern_.row(row)) {
                const bool is_own = own_columns.contains({column, column + 1});
                if (is_own)
                    own.add_entry(column - own_columns.first, entry++);
                else
                    far.add_entry(std::ranges::lower_bound(needed, column) - needed.begin(),
                                  entry++);
                reaches_far = reaches_far || !is_own;
            }
            own.end_row(static_cast<std::int32_t>(row - share.first));
            if (reaches_far) far.end_row(static_cast<std::int32_t>(row - share.first));
        }
        matrix_.parts[part].own = own.finish(*state_.parts[part]);
        matrix_.parts[part].far = far.finish(*state_.parts[part]);
        matrix_.parts[part].received = std::ssize(needed);
    }

    sparse_storage& matrix_;
    const sparse_pattern& pattern_;
    context_state& state_;
    const stored_values values_;
    const partition row_shares_;
};

}  // namespace

std::shared_ptr<const sparse_storage> lay_out(const context& owner, const sparse_pattern& pattern,
                                              element_type type, const void* values) {
    if (needs_double(type)) owner.state().require_double();
    auto matrix = std::make_shared<sparse_storage>(sparse_storage{
        owner, type, pattern.rows, pattern.columns, std::ssize(pattern.column_indices)});
    if (matrix->entries != 0) sparse_planner(*matrix, pattern, values).lay_out();
    return matrix;
}

}  // namespace sinter::detail
