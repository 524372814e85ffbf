// The product of two matrices of doubles, with the same bits on every instruction set.
#pragma once

#include <cstddef>

namespace lastbit {

// All are stored row by row. Each term is rounded once, as it is added. If `compensated`, the rounding errors
// are summed too and added at the end, which takes several times as long.
void multiply_matrices(const double* left, const double* right, double* out, size_t rows, size_t length,
                       size_t columns, bool compensated);

}  // namespace lastbit
