// A plug-in that holds the process's only copy of Sinter, and returns with work in flight.

#include <sinter/sinter.hpp>

extern "C" int plugin_triple(int value) {
    static sinter::vector<int> kept(100'000, 3);
    const int result = sinter::eval(kept * value)[kept.size() - 1];
    kept = kept * kept / 3;
    return result;
}
