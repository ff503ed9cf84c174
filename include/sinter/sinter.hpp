#pragma once

// Everything that needs no optional library.

#include <sinter/algorithm/kernel.hpp>
#include <sinter/algorithm/random.hpp>
#include <sinter/algorithm/reduce.hpp>
#include <sinter/algorithm/reduce_axes.hpp>
#include <sinter/algorithm/scan.hpp>
#include <sinter/algorithm/select.hpp>
#include <sinter/algorithm/sort.hpp>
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
