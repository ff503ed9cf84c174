// Global pinned memory and futures, with transfers in flight as the program exits.

#include <cstdlib>
#include <sinter/device/transfer.hpp>
#include <sinter/exec/context_state.hpp>
#include <sinter/expr/async.hpp>
#include <vector>

namespace {

constexpr std::size_t size = 1 << 22;

// Constructed before anything of Sinter's or the runtime's, and so destroyed after all of it.
std::vector<sinter::future<>> pending;
sinter::pinned_vector<float> late;

sinter::pinned_vector<float> early(size, 1.0f);
std::vector<float> pageable(size);

}  // namespace

/// With an argument, it transfers as a discrete GPU does.
int main(int count, char** /*arguments*/) {
    const sinter::context devices = sinter::default_context();
    for (const auto& part : devices.state().parts)
        sinter::detail::transfer_policy_of(part->commands).staged = count > 1;
    late.resize(size);
    sinter::vector<float> x(size);
    pending.push_back(from_host_async(x, early));
    pending.push_back(to_host_async(x, late));
    pending.push_back(to_host_async(x, pageable));
    std::exit(0);
}
