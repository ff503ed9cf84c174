#include <sinter/sinter.hpp>
#include <string>

void misuse(sinter::vector<float>& x, const std::string& text) { x = x + text; }
