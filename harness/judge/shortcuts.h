// Proofs from a block's outline that none of its errors exceeds a bar.
#pragma once

#include "harness/judge/passes.h"

namespace lastbit {

// Whether a result that is this many steps from its answer is finite, has its sign, and is not a flushed
// zero. Without flush-to-zero, a zero within an ulp of the value is no flush.
inline bool stays_ordinary(const Format& format, const Outline& block, Extent steps, bool ftz) {
  const bool zero_is_near =
      !ftz && block.kind == Outline::Kind::below_normal && block.most == 1 && block.high <= 0;
  return format.is_finite(block.most) &&
         (steps.least >= 0 || static_cast<int64_t>(block.least) + steps.least >= (zero_is_near ? 0 : 1)) &&
         steps.most <= static_cast<int64_t>(format.max_finite()) - static_cast<int64_t>(block.most);
}

// Whether any result that stays ordinary may have this magnitude.
inline bool within_reach(const Format& format, const Outline& block, Extent steps, Bits result) {
  const auto magnitude = static_cast<int64_t>(format.magnitude(result));
  return magnitude >= static_cast<int64_t>(block.least) + steps.least &&
         magnitude <= static_cast<int64_t>(block.most) + steps.most;
}

// Whether no step is longer than an ulp. Shorter ones, in the binade below, only make the error smaller.
inline bool steps_bound_errors(const Outline& block, Extent steps) {
  return steps.most <= 0 || steps.most <= static_cast<int64_t>(block.top) - static_cast<int64_t>(block.most);
}

// An error in ulp that meets the tolerance in every lane.
inline double surely_tolerated(const Format& format, const Outline& block, const Tolerance& tolerance) {
  // A figure is rounded up, by less than this.
  return std::max(tolerance.sure_ulps(format, block.least, block.most),
                  tolerance.max_ulp * (1 - 2e-6) - 1e-4);
}

// For results near their answers.
inline bool steps_within(const Outline& block, Extent steps, double bar) {
  return (static_cast<double>(steps.most) - bar) - block.low <= 0 &&
         (static_cast<double>(-steps.least) - bar) + block.high <= 0;
}

// For results anywhere, if they vary little: see Survey::ordinals. Outputs have at most 32 bits.
bool values_within(const Format& format, const Outline& block, Extent ordinals, double bar);

}  // namespace lastbit
