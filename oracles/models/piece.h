// An op on a run of neighbouring inputs: an exact leading term, a polynomial, and a proved error.
#pragma once

#include <array>

#include "oracles/models/model.h"

namespace lastbit {

// value = lead(x) + polynomial(u) + e, where u = (index - center) / radius and e is in [error_low,
// error_high].
struct Piece {
  static constexpr int max_terms = 12;

  uint32_t first = 0;
  uint32_t count = 0;

  // lead(x) is slope * x, or `constant` if the slope is zero. If the piece is not anchored there is none.
  bool anchored = true;
  double constant = 0;
  double slope = 0;

  int terms = 0;
  std::array<double, max_terms> coefficients{};
  // Only in a piece that holds between its points: what the first coefficients lack.
  static constexpr int double_terms = 4;
  std::array<double, double_terms> low_parts{};

  // They also cover the rounding errors of evaluating the polynomial, as it is or moved to a block.
  double error_low = 0;
  double error_high = 0;

  // Moved to the middle of a block, it needs only this many terms, and the rest add at most `block_error`.
  int block_terms = 0;
  double block_error = 0;

  // Inputs that are left to MPFR.
  static Piece unresolved(uint32_t first, uint32_t count) {
    return {.first = first, .count = count, .constant = 1, .error_low = -no_bound, .error_high = no_bound};
  }

  [[nodiscard]] uint32_t end() const { return first + count; }
  [[nodiscard]] uint32_t center() const { return first + count / 2; }
  [[nodiscard]] double inverse_radius() const { return 2.0 / count; }
  [[nodiscard]] double lead(double x) const { return slope == 0 ? constant : slope * x; }
  [[nodiscard]] bool exact() const { return terms == 0 && error_low == 0 && error_high == 0; }
};

// For consecutive points within the piece.
void evaluate(const Piece& piece, const Grid& grid, uint32_t first, uint32_t count, Enclosures out);

}  // namespace lastbit
