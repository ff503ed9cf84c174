// Lists every OpenCL device with the selector that picks it.

#include <iomanip>
#include <iostream>
#include <sinter/sinter.hpp>

namespace sn = sinter;

int main() try {
    std::cout << "selector  device (platform)\n";
    for (const sn::device& device : sn::devices()) {
        const char* kind = device.is_gpu() ? "GPU" : device.is_cpu() ? "CPU" : "accelerator";
        std::cout << std::left << std::setw(10) << device.selector() << device.name() << " ("
                  << device.platform() << "): " << kind << ", " << device.compute_units()
                  << " compute units" << (device.has_double() ? "" : ", no double") << '\n';
    }

    const sn::context in_use = sn::default_context();
    std::cout << "\nIn use: " << in_use << '\n'
              << "Choose with SINTER_DEVICES or sn::context(\"...\"): a selector above, all, gpu, "
                 "cpu,\npart of a name, or several of these with commas.\n";
} catch (const sn::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
