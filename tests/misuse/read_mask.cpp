// The sentence names: compress
#include <sinter/sinter.hpp>

void misuse(sinter::vector<float>& x, sinter::vector<float>& y) { y = x[x > 0]; }
