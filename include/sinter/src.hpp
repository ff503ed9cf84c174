#pragma once

// The compiled part of Sinter, for builds without CMake: include this in one source file of its
// own, and link OpenCL and fmt. scripts/update-src writes the list.

