// The sentence names: join masks
#include <sinter/sinter.hpp>

void misuse(sinter::vector<int>& y) { y[(y > 0) & (y < 5)] = 0; }
