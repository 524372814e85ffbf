// Pieces that need no polynomial: outside the domain, overflowed, constant, or all but at an asymptote.
#pragma once

#include <optional>

#include "oracles/models/piece.h"

namespace lastbit {

// It holds for every real number from the first point to `far`, whatever the mode.
std::optional<Piece> find_limit(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count,
                                double far, Format out);

}  // namespace lastbit
