#include "oracles/tensors/matrix_product.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "oracles/tensors/matrix_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "oracles/lanes/numbers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lastbit::HWY_NAMESPACE {

// Four rows by two vectors stay in registers, while a panel of columns stays in the cache.
template <bool compensated>
void multiply_panels(const double* left, const double* right, double* out, size_t rows, size_t length,
                     size_t columns) {
  constexpr size_t width = 2 * Numbers::count;
  std::vector<double> panel(length * width);
  for (size_t column = 0; column < columns; column += width) {
    const size_t used = std::min(width, columns - column);
    for (size_t k = 0; k < length; ++k) std::copy_n(right + k * columns + column, used, &panel[k * width]);
    for (size_t row = 0; row < rows; row += 4) {
      std::array<Numbers, 8> sums{0, 0, 0, 0, 0, 0, 0, 0};
      std::array<Numbers, 8> errors = sums;
      std::array<const double*, 4> starts{};
      for (size_t i = 0; i < 4; ++i) starts[i] = left + std::min(row + i, rows - 1) * length;
      for (size_t k = 0; k < length; ++k) {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; ++i) {
          const Numbers a = starts[i / 2][k];
          const Numbers b = Numbers::at(&panel[k * width + i % 2 * Numbers::count]);
          if constexpr (compensated) {
            const Numbers term = a * b;
            const Numbers before = sums[i];
            sums[i] = before + term;
            const Numbers taken = sums[i] - before;
            errors[i] = errors[i] + (((before - (sums[i] - taken)) + (term - taken)) + fused(a, b, -term));
          } else {
            sums[i] = fused(a, b, sums[i]);
          }
        }
      }
      std::array<double, 4 * width> tile;  // NOLINT: written next.
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) (sums[i] + errors[i]).store(&tile[i * Numbers::count]);
      for (size_t i = 0; i < std::min<size_t>(4, rows - row); ++i)
        std::copy_n(&tile[i * width], used, out + (row + i) * columns + column);
    }
  }
}

void multiply(const double* left, const double* right, double* out, size_t rows, size_t length,
              size_t columns, bool compensated) {
  (compensated ? multiply_panels<true> : multiply_panels<false>)(left, right, out, rows, length, columns);
}

}  // namespace lastbit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lastbit {

HWY_EXPORT(multiply);

void multiply_matrices(const double* left, const double* right, double* out, size_t rows, size_t length,
                       size_t columns, bool compensated) {
  HWY_DYNAMIC_DISPATCH(multiply)(left, right, out, rows, length, columns, compensated);
}

}  // namespace lastbit
#endif
