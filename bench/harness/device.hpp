#pragma once

#include <sinter/device/selector.hpp>

namespace bench {

/// The device that every OpenCL peer runs on: the first that SINTER_DEVICES selects.
inline sinter::device chosen_device() { return sinter::detail::default_devices().front(); }

}  // namespace bench
