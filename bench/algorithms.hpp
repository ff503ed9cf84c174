#pragma once

// The workloads of the parallel algorithms. CUB and the standard library run only these.

// clang-format off
#include "workloads/scan.hpp"
#include "workloads/compress.hpp"
#include "workloads/sort.hpp"
#include "workloads/histogram.hpp"
#include "workloads/by_key.hpp"
// clang-format on
