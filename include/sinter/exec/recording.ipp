#include <sinter/exec/recording.hpp>

#include <algorithm>
#include <exception>

#include <sinter/exec/fuse.hpp>
#include <sinter/exec/launch.hpp>

namespace sinter::detail {
namespace {

// A tape runs soon after it has this many nodes, and at twice as many at the latest.
constexpr std::size_t long_tape = 12000;
constexpr std::size_t most_bytes_held_for_locals = 64 << 20;

/// What a thread's outermost `fuse` keeps.
struct fusion_state {
    std::size_t depth = 0;
    std::vector<context> contexts;
    std::string* transcript = nullptr;
    std::size_t last_cut = 0;  ///< The outline of the statement that last ended a long tape.
};

// A pointer, because a thread's objects are destroyed before its globals, which may still compute.
thread_local fusion_state* fusion = nullptr;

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

void run_tape(context_state& state, tape& pending, std::string_view reason) {
    std::string* const transcript = fusion != nullptr ? fusion->transcript : nullptr;
    if (transcript != nullptr && pending.recorder == std::this_thread::get_id()) {
        const std::string kernels = describe(state, state.plans.plan_for(state, pending));
        if (!kernels.empty())
            *transcript += kernels + "// Ends here: " + std::string(reason) + ".\n\n";
    }
    run(state, pending);
}

bool conflicts(const tape& pending, const storage& data, use purpose) {
    const tape::entry* const entry = pending.empty() ? nullptr : pending.entry_of(data);
    return entry != nullptr && (entry->is_written || purpose == use::write);
}

/// Another thread may have recorded work on these arrays, and then handed them over.
void run_conflicting_tapes(context_state& state, const tape& own, std::span<const node> added) {
    for (const auto& other : state.tapes) {
        if (other.get() == &own || other->empty()) continue;
        const auto is_conflict = [&](const node& next) {
            if (next.code != op::load && next.code != op::store) return false;
            return conflicts(*other, own.storage_at(own[next.operands[0]].operands[0]),
                             next.code == op::store ? use::write : use::read);
        };
        if (std::ranges::any_of(added, is_conflict)) run(state, *other);
    }
}

/// Long tapes end after like statements, so that a loop is cut at the same point of each turn and
/// its tapes share their kernels.
bool should_end(const tape& pending, std::span<const node> added) {
    if (2 * pending.fault_sources >= fault_words_per_tape) return true;
    if (pending.nodes().size() < long_tape) return false;
    std::size_t outline = 1;
    for (const node& next : added)
        if (is_elementwise(next.code) || next.code == op::fold)
            outline = 1000003 * outline + static_cast<std::size_t>(next.code);
    if (fusion->last_cut != 0 && outline != fusion->last_cut &&
        pending.nodes().size() < 2 * long_tape)
        return false;
    fusion->last_cut = outline;
    return true;
}

std::size_t bytes_held_for_locals(const tape& pending) {
    std::size_t bytes = 0;
    for (const tape::entry& next : pending.arrays())
        if (next.data.use_count() == 1 && !next.data->is_blank)
            bytes += static_cast<std::size_t>(next.data->shape.size()) * size_of(next.data->type);
    return bytes;
}

/// Every context runs its part, even after one has failed.
void run_own_tapes(std::string_view reason) {
    std::exception_ptr failure;
    for (const context& owner : std::exchange(fusion->contexts, {})) {
        try {
            context_state& state = owner.state();
            const std::scoped_lock lock(state.mutex);
            if (tape& own = tape_of_this_thread(state); !own.empty()) run_tape(state, own, reason);
        } catch (...) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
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

std::span<const node> recording::accept() {
    context_state& state = owner_.state();
    const std::span<const node> added = tape_->nodes().subspan(start_.nodes);
    if (state.tapes.size() > 1) run_conflicting_tapes(state, *tape_, added);
    is_committed_ = true;
    return added;
}

void recording::commit_now() {
    accept();
    run_tape(owner_.state(), *tape_, "these are the inputs of an algorithm");
}

void recording::commit() {
    context_state& state = owner_.state();
    const std::span<const node> added = accept();
    if (fusion == nullptr) return run(state, *tape_);
    tape_->is_deferred = true;
    if (start_.nodes == 0 && std::ranges::count(fusion->contexts, owner_) == 0)
        fusion->contexts.push_back(owner_);
    if (should_end(*tape_, added))
        run_tape(state, *tape_, "the recording reached its length limit");
}

void run_pending_before(context_state& state, const storage& data, use purpose) {
    for (const auto& pending : state.tapes) {
        if (conflicts(*pending, data, purpose))
            run_tape(state, *pending, "the host reads or writes one of its arrays");
        else if (purpose == use::write &&
                 bytes_held_for_locals(*pending) > most_bytes_held_for_locals)
            run_tape(state, *pending, "its locals hold much memory");
    }
}

void run_all_pending(context_state& state) {
    for (const auto& pending : state.tapes)
        if (!pending->empty()) run_tape(state, *pending, "finish() was called");
}

fusion_scope::fusion_scope(std::string* transcript) : transcript_(transcript) {
    if (fusion == nullptr)
        fusion = new fusion_state;
    else if (transcript != nullptr)
        run_own_tapes("explain begins");
    ++fusion->depth;
    outer_transcript_ = fusion->transcript;
    if (transcript != nullptr) fusion->transcript = transcript;
}

void fusion_scope::close() {
    if (!std::exchange(is_open_, false)) return;
    const auto leave = [](fusion_scope* scope) {
        fusion->transcript = scope->outer_transcript_;
        if (--fusion->depth == 0) delete std::exchange(fusion, nullptr);
    };
    const std::unique_ptr<fusion_scope, decltype(leave)> on_leaving(this);
    if (fusion->depth == 1 || transcript_ != nullptr) run_own_tapes("there are no more statements");
}

bool is_fusing() { return fusion != nullptr; }

}  // namespace sinter::detail
