#include <sinter/codegen/record_memory.hpp>

#include <fmt/format.h>

#include <algorithm>

#include <sinter/base/record.hpp>
#include <sinter/codegen/memory.hpp>

namespace sinter::detail {
namespace {

element_type unsigned_twin(element_type type) { return integer_type(size_of(type), false); }

std::string pointer_into(const std::string& array, element_type element, const std::string& index,
                         element_type to, std::size_t offset) {
    return fmt::format("((global {}*)({} + (long){} * {} + {}))", lane_type{to}.name(), array,
                       index, size_of(element), offset);
}

/// The components of a stored value that are not what the same place holds, or that add nothing.
std::vector<std::size_t> changed_components(const program& work, const output& written) {
    const std::vector<component>& all = record_of(work.nodes[written.value].type).components;
    std::vector<std::size_t> changed;
    node list = work.nodes[written.value];
    for (std::size_t k = 0; k != all.size(); ++k) {
        if (list.code == op::bundle && !written.renamed) {
            const node value = work.nodes[list.operands[0]];
            if (list.operands[1] != no_node) list = work.nodes[list.operands[1]];
            const node source = value.code == op::member ? work.nodes[value.operands[0]] : node{};
            const bool is_kept = source.code == op::load && source.operands[0] == written.access &&
                                 value.detail == all[k].offset;
            if (written.mode == store_mode::scatter_add ? value == constant_node({value.type, 0})
                                                        : is_kept)
                continue;
        }
        changed.push_back(k);
    }
    return changed;
}

class record_access {
public:
    record_access(emitter& out, node_id access, std::size_t buffer)
        : out_(out),
          buffer_(buffer),
          type_(out.work.nodes[access].type),
          layout_(record_of(type_)),
          is_padded_(is_padded(out, access)),
          at_(is_padded_ ? lane_value{"i", out.position.type, lane_run{"i", "1"}}
                         : place_of(out, access, buffer)) {
        for (const component& next : layout_.components)
            word_ = std::max(word_, unsigned_twin(next.type));
        words_ = layout_.size / size_of(word_);
        out.is_strided = out.is_strided || (at_.type.lanes != 1 && !at_.is_contiguous());
    }

    lane_value load() {
        const lane_type word{word_, at_.type.lanes};
        std::vector<std::string> names;
        for (std::size_t k = 0; k != words_; ++k) names.push_back(out_.fresh_name());
        out_.body.add(fmt::format("{} {};", word.name(), fmt::join(names, ", ")));
        for_each_way([&](const std::vector<std::string>& starts) {
            std::vector<std::string> in_memory;
            for (const std::string& start : starts)
                read(start, words_ * word.lanes / starts.size(), in_memory);
            for (std::size_t k = 0; k != words_; ++k) {
                std::vector<std::string> lanes;
                for (std::size_t lane = 0; lane != word.lanes; ++lane)
                    lanes.push_back(in_memory[lane * words_ + k]);
                out_.body.add(
                    fmt::format("{} = ({})({});", names[k], word.name(), fmt::join(lanes, ", ")));
            }
        });
        lane_value result{{}, word.with(type_)};
        for (const component& next : layout_.components) {
            const lane_value moved{
                fmt::format("({} >> {})", names[next.offset / size_of(word_)], shift_of(next)),
                word};
            const lane_type stored = word.with(next.type).stored();
            const std::string bits = fmt::format(
                "convert_{}({})", word.with(unsigned_twin(next.type)).name(), moved.text);
            result.parts.push_back(out_.declare(
                convert({fmt::format("as_{}({})", stored.name(), bits), stored}, next.type)));
        }
        return result;
    }

    void store(const lane_value& value) {
        const lane_type word{word_, at_.type.lanes};
        std::vector<lane_value> packed(words_, {fmt::format("({})(0)", word.name()), word});
        for (std::size_t k = 0; k != layout_.components.size(); ++k) {
            const component& next = layout_.components[k];
            packed[next.offset / size_of(word_)].text += fmt::format(
                " | convert_{}({}) << {}", word.name(), bits_of(value.parts[k]), shift_of(next));
        }
        for (lane_value& next : packed) next = out_.declare(next);
        std::vector<std::string> in_memory;
        for (std::size_t lane = 0; lane != word.lanes; ++lane)
            for (const lane_value& next : packed) in_memory.push_back(next.lane(lane));
        for_each_way([&](const std::vector<std::string>& starts) {
            const std::size_t count = in_memory.size() / starts.size();
            for (std::size_t k = 0; k != starts.size(); ++k)
                write(starts[k], std::span(in_memory).subspan(k * count, count));
        });
    }

    void store_some(const lane_value& value, std::span<const std::size_t> which) {
        const lane_value at =
            out_.declare(is_padded_ ? lane_value{"i + " + lane_numbers(at_.type), at_.type} : at_);
        for (const std::size_t k : which) {
            const component& next = layout_.components[k];
            const lane_value bits =
                out_.declare({bits_of(value.parts[k]), at.type.with(unsigned_twin(next.type))});
            for (std::size_t lane = 0; lane != at.type.lanes; ++lane)
                out_.body.add(fmt::format("sinter_put_{}({}, {});", bits.type.scalar().name(),
                                          address(at.lane(lane), bits.type.element, next.offset),
                                          bits.lane(lane)));
        }
    }

private:
    std::size_t shift_of(const component& part) const { return 8 * (part.offset % size_of(word_)); }

    std::string bits_of(const lane_value& part) const {
        const lane_type stored = at_.type.with(part.type.element).stored();
        return fmt::format("as_{}({})", stored.with(unsigned_twin(stored.element)).name(),
                           convert(part, stored.element).at(stored.lanes));
    }

    std::string address(const std::string& index, element_type to, std::size_t offset = 0) const {
        return pointer_into(out_.arguments.buffer_name(buffer_), type_, index, to, offset);
    }

    /// Emits a move from one place where the lanes lie together, and else from a place for each.
    template <class Move>
    void for_each_way(const Move& move) {
        if (at_.type.lanes == 1) return move({address(at_.text, word_)});
        if (is_padded_) return move({address("i", word_)});
        if (at_.is_contiguous()) {
            out_.body.add(fmt::format("if ({}) {{", at_.run->condition));
            move({address(at_.run->first, word_)});
        }
        out_.body.add(at_.is_contiguous() ? "} else {" : "{");
        const lane_value at = out_.declare(at_);
        std::vector<std::string> starts;
        for (std::size_t lane = 0; lane != at.type.lanes; ++lane)
            starts.push_back(address(at.lane(lane), word_));
        move(starts);
        out_.body.add("}");
    }

    /// The widest vector that divides a run of words, and is therefore aligned.
    lane_type vector_for(std::size_t count) const {
        const std::size_t widest =
            out_.target.is_gpu() ? tuning::gpu_access_bytes / size_of(word_) : tuning::cpu_lanes;
        return {word_, std::min(widest, count & (0 - count))};
    }

    void read(const std::string& start, std::size_t count, std::vector<std::string>& words) {
        const lane_type type = vector_for(count);
        for (std::size_t first = 0; first != count; first += type.lanes) {
            const lane_value loaded =
                out_.declare({fmt::format("sinter_{}_{}({} + {})",
                                          is_padded_ || type.lanes == 1 ? "read" : "load",
                                          type.name(), start, first),
                              type});
            for (std::size_t lane = 0; lane != type.lanes; ++lane)
                words.push_back(loaded.lane(lane));
        }
    }

    void write(const std::string& start, std::span<const std::string> words) {
        const lane_type type = vector_for(words.size());
        const std::string_view function = is_padded_ || type.lanes == 1 ? "write" : "store";
        for (std::size_t first = 0; first != words.size(); first += type.lanes) {
            const lane_value value{fmt::format("({})({})", type.name(),
                                               fmt::join(words.subspan(first, type.lanes), ", ")),
                                   type};
            const std::string pointer = fmt::format("{} + {}", start, first);
            // Only whole vectors are worth streaming.
            out_.body.add(words.size() == words_
                              ? fmt::format("sinter_{}_{}({}, {});", function, type.name(), pointer,
                                            value.text)
                              : vector_store(out_, buffer_, pointer, value, function));
        }
    }

    emitter& out_;
    std::size_t buffer_;
    element_type type_;
    const record_layout& layout_;
    bool is_padded_;
    lane_value at_;
    element_type word_ = element_type::uint8;
    std::size_t words_ = 0;  ///< In one element.
};

}  // namespace

lane_value emit_record_load(emitter& out, node_id access) {
    return record_access(out, access, out.arguments.read(out.work, access)).load();
}

void emit_record_store(emitter& out, const output& written) {
    const std::size_t buffer = out.arguments.write(out.work, written);
    const lane_value value = out.value(written.value);
    const std::vector<std::size_t> changed = changed_components(out.work, written);
    if (written.mode != store_mode::assign) {
        for (const std::size_t k : changed) emit_scatter(out, written, value.parts[k], k);
    } else if (changed.size() == record_of(value.type.element).components.size()) {
        record_access(out, written.access, buffer).store(value);
    } else {
        record_access(out, written.access, buffer).store_some(value, changed);
    }
}

std::string component_address(const std::string& array, element_type type, const std::string& index,
                              std::size_t component) {
    if (is_plain(type)) return fmt::format("({} + {})", array, index);
    const auto& part = record_of(type).components[component];
    return pointer_into(array, type, index, lane_type{part.type}.stored().element, part.offset);
}

}  // namespace sinter::detail
