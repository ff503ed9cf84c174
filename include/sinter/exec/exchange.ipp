#include <sinter/exec/exchange.hpp>

namespace sinter::detail {

void exchange::fetch(const storage& from, interval range, const storage& to, std::size_t part,
                     const window& into) {
    for (std::size_t holder = 0; holder != from.parts.size(); ++holder) {
        const interval shared = range & from.parts[holder].range;
        move(from.bytes_in(holder, from.parts[holder], shared), to.bytes_in(part, into, shared));
    }
}

void exchange::write_back(const storage& data, std::size_t part, const window& from) {
    for (std::size_t holder = 0; holder != data.parts.size(); ++holder) {
        const interval shared = from.range & data.parts[holder].range;
        move(data.bytes_in(part, from, shared), data.bytes_in(holder, data.parts[holder], shared));
    }
}

void exchange::move(const buffer_range& from, const buffer_range& to) {
    if (from.bytes != 0) copies_.push_back({from, to});
}

void exchange::start() {
    if (!copies_.empty()) batch_.emplace(copies_);
    copies_.clear();
}

void exchange::complete() {
    if (batch_) batch_->complete();
    batch_.reset();
}

const window& window_holding(storage& data, std::size_t part, interval range) {
    if (range.empty() || data.parts[part].range.contains(range)) return data.parts[part];
    data.replicas.resize(data.parts.size());
    window& replica = data.replicas[part];
    if (replica.range.contains(range)) return replica;
    replica = {};
    window copy = data.allocate(part, range);
    exchange moves;
    moves.fetch(data, range, data, part, copy);
    moves.run();
    return replica = std::move(copy);
}

}  // namespace sinter::detail
