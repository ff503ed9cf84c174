#include <sinter/exec/mailbox.hpp>

#include <sinter/device/transfer.hpp>

namespace sinter::detail {

const buffer& mailbox::memory(queue& commands) {
    if (!memory_) memory_ = commands.allocate_on_host(sizeof copy_);
    return memory_;
}

std::optional<std::uint64_t> mailbox::read(queue& commands, std::uint64_t number) {
    if (number >= copied_ && posted_ - number <= mailbox_words) {
        read_in_place({&commands, &memory_, 0, sizeof copy_}, copy_.data());
        copied_ = posted_;
    }
    if (number >= copied_ || copied_ - number > mailbox_words) return std::nullopt;
    return copy_[number % mailbox_words];
}

}  // namespace sinter::detail
