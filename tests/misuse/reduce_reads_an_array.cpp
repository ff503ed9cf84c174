#include <sinter/sinter.hpp>

void misuse(const sinter::vector<int>& x) {
    reduce(x, 0, [&](auto a, auto b) { return a + b + x; });
}
