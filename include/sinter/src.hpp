#pragma once

// The compiled part of Sinter, for builds without CMake: include this in one source file of its
// own, and link OpenCL and fmt. scripts/update-src writes the list.

#include <sinter/base/extents.ipp>
#include <sinter/base/number.ipp>
#include <sinter/device/copy_batch.ipp>
#include <sinter/device/device.ipp>
#include <sinter/device/impl/buffer_pool.ipp>
#include <sinter/device/impl/copy_team.ipp>
#include <sinter/device/impl/disk_cache.ipp>
#include <sinter/device/impl/fill.ipp>
#include <sinter/device/impl/host_transfer.ipp>
#include <sinter/device/impl/lifetime.ipp>
#include <sinter/device/impl/opencl.ipp>
#include <sinter/device/impl/pending_writes.ipp>
#include <sinter/device/impl/program.ipp>
#include <sinter/device/impl/raw_range.ipp>
#include <sinter/device/impl/staging.ipp>
#include <sinter/device/kernel.ipp>
#include <sinter/device/queue.ipp>
#include <sinter/device/selector.ipp>
#include <sinter/device/transfer.ipp>
#include <sinter/device/weights.ipp>
#include <sinter/graph/aliasing.ipp>
#include <sinter/graph/dead_stores.ipp>
#include <sinter/graph/faults.ipp>
#include <sinter/graph/fusion.ipp>
#include <sinter/graph/graph.ipp>
#include <sinter/graph/program.ipp>
#include <sinter/graph/schedule.ipp>
#include <sinter/graph/splitting.ipp>
