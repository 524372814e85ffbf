// Fits a piece with a Taylor polynomial, and proves its error with Arb.
#pragma once

#include <optional>

#include "oracles/models/piece.h"

namespace lastbit {

struct Fit {
  std::optional<Piece> piece;
  int halvings = 1;  // Without a piece: how many times the run should be halved before the next try.
};

Fit fit_taylor(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count);

}  // namespace lastbit
