#include <sinter/expr/print.hpp>

#include <algorithm>
#include <cstring>
#include <ostream>
#include <sstream>

#include <sinter/exec/storage.hpp>

namespace sinter::detail {
namespace {

constexpr std::int64_t most_printed_whole = 1000;
constexpr std::int64_t printed_at_each_end = 3;

class array_printer {
public:
    array_printer(const std::ostream& out, storage& data) : data_(data) {
        format_.copyfmt(out);
        format_.width(0);
        format_ << std::boolalpha;
        visit(0, 0);
    }

    std::string text() const {
        std::size_t width = 0;
        if (data_.shape.rank() > 1)
            for (const piece& next : pieces_) width = std::max(width, next.value.size());
        std::string result;
        for (const piece& next : pieces_)
            result += next.before + std::string(width - std::min(width, next.value.size()), ' ') +
                      next.value;
        return result + pending_;
    }

private:
    struct piece {
        std::string before;
        std::string value;
    };

    void visit(std::size_t axis, std::int64_t first) {
        const std::int64_t extent = data_.shape[axis];
        pending_ += '[';
        if (data_.shape.size() <= most_printed_whole || extent <= 2 * printed_at_each_end) {
            visit_run(axis, first, extent);
        } else {
            visit_run(axis, first, printed_at_each_end);
            pending_ += separator(axis) + "..." + separator(axis);
            visit_run(axis, first + (extent - printed_at_each_end) * data_.shape.stride(axis),
                      printed_at_each_end);
        }
        pending_ += ']';
    }

    void visit_run(std::size_t axis, std::int64_t first, std::int64_t count) {
        const bool is_last = axis + 1 == data_.shape.rank();
        const std::size_t bytes = size_of(data_.type);
        std::vector<std::byte> row(is_last ? static_cast<std::size_t>(count) * bytes : 0);
        if (is_last) read_elements(data_, first, count, row.data());
        for (std::int64_t k = 0; k != count; ++k) {
            if (k != 0) pending_ += separator(axis);
            if (is_last)
                add_value(&row[static_cast<std::size_t>(k) * bytes]);
            else
                visit(axis + 1, first + k * data_.shape.stride(axis));
        }
    }

    void add_value(const std::byte* bytes) {
        format_.str({});
        write(data_.type, bytes);
        pieces_.push_back({std::exchange(pending_, {}), format_.str()});
    }

    /// Records are in parentheses, as <complex> prints.
    void write(element_type type, const std::byte* bytes) {
        const auto write_as = [&]<class T>(T value) {
            std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
            if constexpr (std::is_same_v<T, bool>)
                format_ << value;
            else
                format_ << +value;
        };
        if (is_plain(type)) return visit_type(type, write_as);
        if (is_short_float(type))
            return type == element_type::float16 ? write_as(half{}) : write_as(bfloat16{});
        char before = '(';
        for (const component& part : record_of(type).parts) {
            format_ << std::exchange(before, ',');
            write(part.type, bytes + part.offset);
        }
        format_ << ')';
    }

    std::string separator(std::size_t axis) const {
        const std::size_t depth = data_.shape.rank() - axis - 1;
        return depth == 0 ? " " : std::string(depth, '\n') + std::string(axis + 1, ' ');
    }

    storage& data_;
    std::ostringstream format_;
    std::vector<piece> pieces_;
    std::string pending_;
};

}  // namespace

void print(std::ostream& out, const storage_handle& data) {
    out << (data && data->shape.size() != 0 ? array_printer(out, *data).text() : "[]");
}

}  // namespace sinter::detail
