#include <sinter/codegen/random.hpp>

#include <fmt/format.h>

namespace sinter::detail {
namespace {

class random_emitter {
public:
    random_emitter(emitter& out, const node& random)
        : out_(out),
          position_(out.value(random.operands[0])),
          seed_(out.value(random.operands[1]).text),
          stream_(out.value(random.operands[2]).text),
          type_(position_.type.with(random.type)),
          sharing_(random.detail + 1U),
          per_block_(16 / size_of(random.type) * sharing_),
          result_(out.fresh_name()) {}

    lane_value emit() {
        out_.body.add(fmt::format("{} {};", type_.name(), result_));
        if (position_.is_contiguous() && type_.lanes >= per_block_) {
            out_.body.add(fmt::format("if ({} && {} % {} == 0) {{", position_.run->condition,
                                      position_.run->first, per_block_));
            share_blocks(position_.run->first);
            out_.body.add("} else {");
        } else {
            out_.body.add("{");
        }
        block_for_each_lane();
        out_.body.add("}");
        return {result_, type_};
    }

private:
    void generate(lane_type type, const std::string& blocks) {
        out_.body.add(fmt::format("{0} words[4];\nsinter_philox_{0}(words, {1}, {2}, {3});",
                                  type.with(element_type::uint32).name(), blocks, stream_, seed_));
    }

    /// Value `k` of the blocks, in the lanes that `suffix` picks.
    std::string value_of_block(std::size_t k, const std::string& suffix) const {
        k /= sharing_;
        if (size_of(type_.element) == 4) return fmt::format("words[{}]{}", k, suffix);
        return fmt::format("upsample(words[{1}]{2}, words[{0}]{2})", 2 * k, 2 * k + 1, suffix);
    }

    void share_blocks(const std::string& first) {
        const lane_type blocks{element_type::uint64, type_.lanes / per_block_};
        generate(blocks,
                 fmt::format("(ulong){} / {} + {}", first, per_block_, lane_numbers(blocks)));
        std::string lanes;
        for (std::size_t lane = 0; lane != type_.lanes; ++lane)
            lanes += (lane == 0 ? "" : ", ") +
                     value_of_block(lane % per_block_,
                                    blocks.lanes == 1 ? "" : lane_suffix(lane / per_block_));
        out_.body.add(fmt::format("{} = ({})({});", result_, type_.name(), lanes));
    }

    void block_for_each_lane() {
        generate(type_,
                 fmt::format("{} / {}", convert(position_, element_type::uint64).text, per_block_));
        const std::string which = convert(position_, type_.element).text;
        out_.body.add(fmt::format("{} = {};", result_, value_of_block(0, "")));
        for (std::size_t k = 1; k != per_block_; ++k)
            out_.body.add(fmt::format("{0} = {1} % {2} == {3} ? {4} : {0};", result_, which,
                                      per_block_, k, value_of_block(k, "")));
    }

    emitter& out_;
    lane_value position_;
    std::string seed_;
    std::string stream_;
    lane_type type_;
    std::size_t sharing_;    ///< Positions for each value.
    std::size_t per_block_;  ///< Positions for each block.
    std::string result_;
};

}  // namespace

lane_value emit_random_bits(emitter& out, const node& random) {
    return random_emitter(out, random).emit();
}

}  // namespace sinter::detail
