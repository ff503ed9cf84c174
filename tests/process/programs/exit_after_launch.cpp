// exit() runs no local destructor, and the runtime may still be compiling the kernel.

#include <cstdlib>
#include <sinter/sinter.hpp>

int main() {
    sinter::vector<float> x(1 << 16);
    x = sin(x) * exp(x);
    std::exit(0);
}
