#include <sinter/sinter.hpp>

void misuse(sinter::vector<float>& x, const sinter::vector<float>& y) { x = x % y; }
