// A piece moved to one block and measured in ulps, so that rounding it is one addition.
#pragma once

#include "oracles/models/piece.h"
#include "oracles/reference/reference_block.h"

namespace lastbit {

// For j = lane - block_size / 2, the exact value's place among the output's bit patterns is
//   base + stride * j + polynomial(j) + e, with e in [error_low, error_high].
struct Track {
  Outline outline{};
  Bits base = 0;
  Bits stride = 0;
  int terms = 0;
  std::array<double, Piece::max_terms> coefficients{};
  double error_low = 0;
  double error_high = 0;
  bool flat = true;  // The polynomial is known to round to zero.
};

// Fails if the block may cross a power of two, or for another reason needs the general path. It fills in the
// caller's track, since copying one for every block would show.
bool make_track(const Piece& piece, const Grid& grid, uint32_t first, const Format& out, Track& track);

}  // namespace lastbit
