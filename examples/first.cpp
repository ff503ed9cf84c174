// z = x + 2*y: the devices that run it, its kernel, its result and its speed.

#include <chrono>
#include <cstddef>
#include <iostream>
#include <sinter/sinter.hpp>

namespace sn = sinter;

int main() try {
    const sn::context devices = sn::default_context();
    std::cout << "Devices: " << devices << "\n\n";

    const std::size_t n = 1 << 25;
    const sn::vector<float> x = sn::arange(n) % 1000;
    const sn::vector<float> y(n, 10.0f);
    std::cout << "The kernel for x + 2 * y:\n" << sn::explain(x + 2 * y) << '\n';

    sn::vector<float> z = x + 2 * y;
    std::cout << "x = " << x << "\ny = " << y << "\nz = " << z << "\n\n";

    // A statement returns before it has run, so the clock is read only after finish().
    const int repeats = 20;
    z = x + 2 * y;
    sn::finish();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i) z = x + 2 * y;
    sn::finish();
    const std::chrono::duration<double> total = std::chrono::steady_clock::now() - start;

    const double seconds = total.count() / repeats;
    const double bytes = 3.0 * n * sizeof(float);  // Two arrays read and one written.
    std::cout << n << " floats in " << seconds * 1e3 << " ms: " << bytes / seconds / 1e9
              << " GB/s\n";
} catch (const sn::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
