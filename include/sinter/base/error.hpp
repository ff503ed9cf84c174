#pragma once

#include <stdexcept>

namespace sinter {

/// The base of everything that Sinter throws.
class error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Shapes that do not match or broadcast, a wrong axis, or a view out of range.
class shape_error : public error {
public:
    using error::error;
};

/// A failed selection, mixed contexts, a missing capability, or a failure of the OpenCL runtime.
class device_error : public error {
public:
    using error::error;
};

/// A kernel did not build. The message holds the device, the compiler's log and the source.
class build_error : public error {
public:
    using error::error;
};

/// An allocation failed. The message holds the size and the limit.
class memory_error : public error {
public:
    using error::error;
};

/// A bad index, an integer division by zero, or a scalar that does not fit its type.
class range_error : public error {
public:
    using error::error;
};

/// A file could not be read or written. The message holds the file, the place and the cause.
class io_error : public error {
public:
    using error::error;
};

}  // namespace sinter
