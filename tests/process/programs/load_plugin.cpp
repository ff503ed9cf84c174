// Loads, uses and unloads the plug-in that its argument names, twice.

#include <dlfcn.h>

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 2) return 1;
    for (int round = 1; round <= 2; ++round) {
        void* plugin = dlopen(argv[1], RTLD_NOW);
        if (!plugin) {
            std::cerr << dlerror() << '\n';
            return 1;
        }
        const auto triple = reinterpret_cast<int (*)(int)>(dlsym(plugin, "plugin_triple"));
        if (!triple || triple(round) != 3 * round || dlclose(plugin) != 0) return 1;
    }
}
