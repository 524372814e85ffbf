// Fits a piece with a Taylor polynomial, and proves its error with Arb.
#pragma once

#include <optional>

#include "oracles/models/piece.h"

namespace lastbit {

struct Fit {
  std::optional<Piece> piece;
  // Without a piece: how many halvings of the run should give one. Zero if that is not in sight.
  int halvings = 0;
};

Fit fit_taylor(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count);

}  // namespace lastbit
