#include <sinter/sinter.hpp>
#include <string>

void misuse() { const sinter::vector<std::string> words(3); }
