// The sentence names: field
#include <sinter/sinter.hpp>

struct particle {
    float mass;
};
SINTER_STRUCT(particle, mass);

auto misuse(const sinter::vector<particle>& p) { return sinter::sum(p); }
