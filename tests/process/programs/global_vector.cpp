// Arrays that are made before main and destroyed after it, with work still in flight.

#include <memory>
#include <sinter/sinter.hpp>

namespace {

// Constructed before anything of Sinter's or the runtime's, and so destroyed after all of it.
std::unique_ptr<sinter::vector<float>> outlives_everything;

sinter::vector<float> global(100'000, 1.0f);

}  // namespace

int main() {
    outlives_everything = std::make_unique<sinter::vector<float>>(global + 2 * global);
    const float last = (*outlives_everything)[global.size() - 1];
    global = sin(global) + *outlives_everything;
    return last == 3 ? 0 : 1;
}
