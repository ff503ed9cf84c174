// The sentence names: abs
#include <sinter/sinter.hpp>

auto misuse(const sinter::vector<std::complex<float>>& z) { return z < 1; }
