// A user's program that links the optional libraries. Its product is empty, so nothing is built.

#include <sinter/linalg/matmul.hpp>
#include <vector>

int main() {
    const auto zeros = sinter::matmul(sinter::matrix<float>(2, 0), sinter::vector<float>(0));
    return zeros.to_host() == std::vector<float>{0, 0} ? 0 : 1;
}
