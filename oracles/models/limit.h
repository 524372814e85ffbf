// Pieces that need no polynomial: outside the domain, overflowed, constant, or all but at an asymptote.
#pragma once

#include <optional>

#include "oracles/models/piece.h"

namespace lastbit {

std::optional<Piece> find_limit(const Expr& expr, const Grid& grid, uint32_t first, uint32_t count,
                                const Format& out);

}  // namespace lastbit
