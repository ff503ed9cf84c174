// The program whose compile time is measured. It also tells how many kernels it built from source.

#include <cstdio>
#include <sinter/sinter.hpp>

int main() {
    const sinter::vector<float> x(1024, 1.0f);
    const sinter::vector<float> y(1024, 2.0f);
    const sinter::vector<float> z = x + 2 * y;
    const float first = z[0];
    std::printf("%d\n", static_cast<int>(sinter::default_context().stats().builds));
    return first == 5 ? 0 : 1;
}
