// The sentence names: real
#include <sinter/sinter.hpp>

void misuse(sinter::vector<float>& x, const sinter::vector<std::complex<float>>& z) { x = z; }
