// Fits a piece with a Taylor polynomial, and proves its error with Arb.
#pragma once

#include <optional>

#include "oracles/models/piece.h"

namespace lastbit {

struct Fit {
  std::optional<Piece> piece;
  // Without a piece: how many halvings of the run should give one. Zero if that is not in sight.
  int halvings = 0;
  bool out_of_reach = false;  // The value in the middle is NaN, or too large or small for a model.
};

// The error that a piece may have, as a share of its value.
constexpr double for_doubles = 0x1p-46;
constexpr double for_double_doubles = 0x1p-70;
// How far past its ends a piece holds, as a share of its radius, if it holds between its points.
constexpr double overhang = 0x1p-10;

// For inputs below two to the minus this, a remainder such as x^3 / 6 is left without a sign.
constexpr int deepest_remainder = 280;

// At the grid's points, evaluated in doubles.
Fit fit_taylor(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count);
// At every real number from the first point to the one after the last, evaluated in double-doubles.
Fit fit_taylor_between(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count, double accuracy);

}  // namespace lastbit
