#include <sinter/algorithm/part_sort.hpp>

#include <sinter/base/error.hpp>

namespace sinter::detail {

void merge_sort(skeleton_launch&, part_sort&, bool) { throw error("not written yet"); }

}  // namespace sinter::detail
