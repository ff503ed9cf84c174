#include <sinter/base/record.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>

#include <sinter/base/error.hpp>

namespace sinter::detail {
namespace {

constexpr auto first_struct = static_cast<std::size_t>(element_type::structure) + 1;

record_layout plain_record(element_type type) {
    std::string name =
        fmt::format("{}int{}_t", is_signed_integer(type) ? "" : "u", 8 * size_of(type));
    if (type == element_type::boolean) name = "bool";
    if (is_floating(type)) name = type == element_type::float32 ? "float" : "double";
    return {{name, size_of(type), size_of(type), {}},
            {{type, 0, ""}},
            {},
            type == element_type::float64};
}

record_layout built_in(element_type type) {
    if (is_plain(type)) return plain_record(type);
    if (is_short_float(type)) {
        record_layout result = plain_record(element_type::uint16);
        result.name = type == element_type::float16 ? "half" : "bfloat16";
        return result;
    }
    record_layout result = plain_record(scalar_of(type));
    result.components.clear();
    for (std::size_t k = 0; k != lanes_of(type); ++k)
        result.components.push_back({scalar_of(type), k * result.size, fmt::format(".s{:x}", k)});
    result.parts = result.components;
    result.size *= std::bit_ceil(lanes_of(type));
    if (is_vec(type)) result.alignment = result.size;
    result.name = is_vec(type) ? fmt::format("vec<{}, {}>", result.name, lanes_of(type))
                               : fmt::format("std::complex<{}>", result.name);
    return result;
}

struct record_table {
    record_table() {
        for (std::size_t k = 0; k + 1 != first_struct; ++k)
            records.at(k) = built_in(static_cast<element_type>(k));
    }

    // An entry is written once, before anyone has its type, so reading needs no lock.
    std::array<record_layout, 256> records;
    std::mutex mutex;
    std::size_t used = first_struct;
};

// Never destroyed, so that global arrays can use it in any order.
record_table& known_records() {
    static auto* const table = new record_table;
    return *table;
}

std::size_t rounded_up(std::size_t size, std::size_t step) {
    return (size + step - 1) / step * step;
}

/// OpenCL puts each member at the next multiple of its alignment.
void require_device_layout(const struct_description& described) {
    const auto fail = [&](const std::string& cause) {
        throw device_error(fmt::format(
            "the struct {} would have another layout on the device: {}. Name every member in "
            "SINTER_STRUCT, and neither pack nor align single members",
            described.name, cause));
    };
    if (described.has_other_members) fail("it has members that are not named");
    std::size_t end = 0;
    std::size_t alignment = described.alignment;
    for (const struct_member& next : described.members) {
        const record_layout& inner = record_of(next.type);
        if (const std::size_t wanted = rounded_up(end, inner.alignment); wanted != next.offset)
            fail(fmt::format("{} lies at byte {} on the host, and at {} there", next.name,
                             next.offset, wanted));
        end = next.offset + inner.size * std::max<std::size_t>(next.count, 1);
        alignment = std::max(alignment, inner.alignment);
    }
    if (rounded_up(end, alignment) != described.size || alignment != described.alignment)
        fail(fmt::format("it has {} bytes aligned to {} on the host, and {} aligned to {} there",
                         described.size, described.alignment, rounded_up(end, alignment),
                         alignment));
}

record_layout with_components(const struct_description& described) {
    record_layout result{described, {}};
    for (const struct_member& member : described.members) {
        const record_layout& inner = record_of(member.type);
        result.has_double = result.has_double || inner.has_double;
        for (std::size_t k = 0; k != std::max<std::size_t>(member.count, 1); ++k) {
            const std::string index = member.count == 0 ? "" : fmt::format("[{}]", k);
            const component& part = result.parts.emplace_back(
                component{member.type, member.offset + k * inner.size, "." + member.name + index});
            for (const component& next : inner.components)
                result.components.push_back(
                    {next.type, part.offset + next.offset, part.path + next.path});
            if (result.components.size() > most_components)
                throw device_error(fmt::format(
                    "the struct {} holds more than {} numbers; keep them in a matrix instead",
                    described.name, most_components));
        }
    }
    return result;
}

}  // namespace

std::size_t record_layout::index_at(std::size_t offset) const {
    return static_cast<std::size_t>(
        std::ranges::lower_bound(components, offset, {}, &component::offset) - components.begin());
}

const record_layout& record_of(element_type type) {
    return known_records().records[static_cast<std::size_t>(type)];
}

std::size_t size_of_record(element_type type) { return record_of(type).size; }

element_type register_struct(struct_description described) {
    std::ranges::stable_sort(described.members, {}, &struct_member::offset);
    require_device_layout(described);
    record_table& table = known_records();
    const std::scoped_lock lock(table.mutex);
    for (std::size_t k = first_struct; k != table.used; ++k)
        if (table.records.at(k) == described) return static_cast<element_type>(k);
    if (table.used == table.records.size())
        throw device_error(fmt::format("a program can use at most {} structs as elements",
                                       table.records.size() - first_struct));
    table.records.at(table.used) = with_components(described);
    return static_cast<element_type>(table.used++);
}

}  // namespace sinter::detail
