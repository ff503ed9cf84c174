// Exits with 0 if its result is right and it got every kernel as its argument says: "source" for
// at least one build from source, or "disk" for none.

#include <iostream>
#include <sinter/sinter.hpp>
#include <string_view>
#include <vector>

int main(int argc, char** argv) {
    const sinter::vector<int> x(100'000, 1);
    const sinter::vector<int> y(100'000, 2);
    const sinter::vector<int> z = x + 2 * y;
    if (argc != 2 || z.to_host() != std::vector<int>(z.size(), 5)) return 1;

    const auto counts = sinter::default_context().stats();
    std::cout << counts.builds << " builds, " << counts.disk_hits << " disk hits\n";
    const bool from_disk = counts.builds == 0 && counts.disk_hits > 0;
    return (std::string_view(argv[1]) == "disk" ? from_disk : counts.builds > 0) ? 0 : 1;
}
