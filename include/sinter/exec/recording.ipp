#include <sinter/exec/recording.hpp>

#include <sinter/exec/launch.hpp>

namespace sinter::detail {
namespace {

tape& tape_of_this_thread(context_state& state) {
    const std::thread::id self = std::this_thread::get_id();
    tape* idle = nullptr;
    for (const auto& next : state.tapes) {
        if (next->empty())
            idle = next.get();
        else if (next->recorder == self)
            return *next;
    }
    if (idle == nullptr) idle = state.tapes.emplace_back(std::make_unique<tape>()).get();
    idle->recorder = self;
    return *idle;
}

}  // namespace

recording::recording(const context& owner)
    : owner_(owner),
      lock_(owner.state().mutex),
      tape_(&tape_of_this_thread(owner.state())),
      start_(tape_->here()) {}

recording::~recording() {
    if (!is_committed_) tape_->rewind(start_);
}

void recording::commit() {
    is_committed_ = true;
    if (!tape_->empty()) run(owner_.state(), *tape_);
}

void run_pending_before(context_state& state, const storage& data, use purpose) {
    for (const auto& pending : state.tapes) {
        const tape::entry* const entry = pending->empty() ? nullptr : pending->entry_of(data);
        if (entry != nullptr && (entry->is_written || purpose == use::write)) run(state, *pending);
    }
}

void run_all_pending(context_state& state) {
    for (const auto& pending : state.tapes)
        if (!pending->empty()) run(state, *pending);
}

}  // namespace sinter::detail
