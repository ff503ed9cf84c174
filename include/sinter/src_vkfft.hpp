#pragma once

// The compiled part of linalg/fft.hpp. Without CMake, include this in a source file of its own,
// beside that of src.hpp, and have vkFFT.h at hand. scripts/update-src writes the list.

#include <sinter/linalg/fft.ipp>
#include <sinter/linalg/fft_plan.ipp>
