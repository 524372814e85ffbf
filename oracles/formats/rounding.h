// The one routine that rounds a real number to any format.
#pragma once

#include "oracles/formats/format.h"
#include "oracles/formats/real.h"

namespace lastbit {

enum class Rounding { nearest, zero, up, down };

struct Rounded {
  Bits bits;
  int ulp_exponent;  // log2 of the ulp of the number itself, not of `bits`.
  // The sign of |number| - |bits|, infinity being the step after the largest number. It is 0 for NaN, and
  // for numbers from that step on, which stand for what they round to.
  int side;

  bool operator==(const Rounded&) const = default;
};

// Rounds `number`, moved by an infinitesimal in the direction of `nudge` (-1, 0 or 1).
Rounded round_to(const Format& format, mpfr_srcptr number, int nudge = 0, Rounding mode = Rounding::nearest);

Bits round_to(const Format& format, double number);

}  // namespace lastbit
