#pragma once

// The compiled part of linalg/matmul.hpp. Without CMake, include this in a source file of its own,
// beside that of src.hpp, and link CLBlast. scripts/update-src writes the list.

#include <sinter/linalg/matmul.ipp>
#include <sinter/linalg/matmul_clblast.ipp>
#include <sinter/linalg/matmul_contraction.ipp>
