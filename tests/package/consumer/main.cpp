// A user's program: a result must arrive, and so must an error that starts in the OpenCL runtime.

#include <iostream>
#include <sinter/device/queue.hpp>
#include <sinter/sinter.hpp>
#include <vector>

bool own_bad_kernel_fails(const sinter::device& target);

namespace {

bool sum_is_right() {
    const sinter::vector<float> x = {1, 2, 3};
    const sinter::vector<float> y(3, 10.0f);
    const sinter::vector<float> z = x + 2 * y;
    return z.to_host() == std::vector<float>{21, 22, 23};
}

bool bad_kernel_throws(const sinter::device& target) {
    sinter::detail::counters counts;
    try {
        sinter::detail::queue(target, counts, nullptr).build("not OpenCL C", "none");
    } catch (const sinter::build_error&) {
        return true;
    }
    return false;
}

bool report(const char* claim, bool holds) {
    std::cout << (holds ? "ok: " : "FAILED: ") << claim << '\n';
    return holds;
}

}  // namespace

int main() {
    const sinter::device target = sinter::devices().at(0);
    const bool all = report("the sum is right", sum_is_right()) &&
                     report("our bad kernel throws", bad_kernel_throws(target)) &&
                     report("the user's fails too", own_bad_kernel_fails(target));
    return all ? 0 : 1;
}
