// The one routine that rounds a real number to any format.
#pragma once

#include "oracles/formats/mode.h"
#include "oracles/formats/real.h"

namespace lastbit {

struct Rounded {
  Bits bits;
  int ulp_exponent;  // log2 of the ulp of the number itself, not of `bits`.
  // The sign of |number| - |bits|, infinity being the step after the largest number; for an integer format,
  // of number - bits. It is 0 for NaN, and for numbers that overflow or saturate, which stand for their
  // result.
  int side;
  bool defined = true;  // If not, no standard gives a result, and `bits` is the format's lowest value.

  bool operator==(const Rounded&) const = default;
};

// Rounds `number`, moved by an infinitesimal in the direction of `nudge` (-1, 0 or 1).
Rounded round_to(const Format& format, mpfr_srcptr number, int nudge = 0, Mode mode = {});
// To the nearest value that the format can store.
Bits round_to(const Format& format, double number);

// Exactly, with a NaN's sign.
Real to_real(const Format& format, Bits bits);

}  // namespace lastbit
