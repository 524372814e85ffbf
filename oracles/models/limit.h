// Pieces that need no polynomial: outside the domain, overflowed, constant, or all but at an asymptote.
#pragma once

#include <optional>

#include "oracles/models/piece.h"

namespace lastbit {

// It holds for every real number from the first point to `far`, whatever the mode.
std::optional<Piece> find_limit(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count,
                                double far, Format out);

// A run that is level to within a polynomial's error, between answers and midpoints. It serves where no
// series can be bounded, as for 0.1 + sigmoid(x) far below zero.
std::optional<Piece> find_level(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count,
                                const Format& out);

}  // namespace lastbit
