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
  int64_t stride = 0;
  int terms = 0;
  std::array<double, Piece::max_terms> coefficients{};
  double error_low = 0;
  double error_high = 0;
  bool flat = true;  // The polynomial is known to round to zero, and in a directed mode to `shift`.
  int shift = 0;
  // Of any offset from an answer.
  double offset_floor = -0.5;
  double offset_ceiling = 0.5;
  double rounding = 0;  // What an offset near a whole ulp may lose.

  // Whether it is exact, and so in the 32 bits of fraction that follow_curve keeps.
  [[nodiscard]] bool is_short_line() const {
    const auto fits = [&](int k) {
      return k >= terms ||
             coefficients[k] * 0x1p32 == static_cast<double>(static_cast<int64_t>(coefficients[k] * 0x1p32));
    };
    return error_low == 0 && error_high == 0 && fits(0) && fits(1);
  }
};

// Fails if the block may cross a power of two, or for another reason needs the general path. It fills in the
// caller's track, since copying one for every block would show.
bool make_track(const Piece& piece, const Grid& grid, uint32_t first, const Format& out, Track& track);

// A track of one answer without an offset.
void make_constant(Outline::Kind kind, const Format& out, Bits answer, Track& track);

}  // namespace lastbit
