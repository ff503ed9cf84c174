#pragma once

// Everything that needs no optional library.

#include <sinter/algorithm/adjacent_difference.hpp>
#include <sinter/algorithm/find.hpp>
#include <sinter/algorithm/histogram.hpp>
#include <sinter/algorithm/interp.hpp>
#include <sinter/algorithm/is_sorted.hpp>
#include <sinter/algorithm/kernel.hpp>
#include <sinter/algorithm/merge.hpp>
#include <sinter/algorithm/quantile.hpp>
#include <sinter/algorithm/random.hpp>
#include <sinter/algorithm/reduce.hpp>
#include <sinter/algorithm/reduce_axes.hpp>
#include <sinter/algorithm/scan.hpp>
#include <sinter/algorithm/search.hpp>
#include <sinter/algorithm/searchsorted.hpp>
#include <sinter/algorithm/select.hpp>
#include <sinter/algorithm/set_operations.hpp>
#include <sinter/algorithm/shuffle.hpp>
#include <sinter/algorithm/sort.hpp>
#include <sinter/algorithm/top_k.hpp>
#include <sinter/base/error.hpp>
#include <sinter/device/selector.hpp>
#include <sinter/exec/context.hpp>
#include <sinter/exec/fuse.hpp>
#include <sinter/expr/array.hpp>
#include <sinter/expr/async.hpp>
#include <sinter/expr/complex.hpp>
#include <sinter/expr/constant.hpp>
#include <sinter/expr/function.hpp>
#include <sinter/expr/functions.hpp>
#include <sinter/expr/geometry.hpp>
#include <sinter/expr/joining.hpp>
#include <sinter/expr/print.hpp>
#include <sinter/expr/sequences.hpp>
#include <sinter/expr/stencil.hpp>
