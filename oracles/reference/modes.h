// Turns answers that are rounded to nearest, in IEEE 754's layout, into those of the mode and the format.
#pragma once

#include "oracles/reference/track.h"

namespace lastbit {

using Doubts = std::vector<uint32_t>;

struct ModeRules {
  explicit ModeRules(const Exact& exact);

  const Format& out;
  bool directed;
  bool changes_answers;
  std::array<bool, 2> outward;  // For positive values, and for negative ones.
  // What a value past the largest gives, and what an exact infinity does, by sign.
  std::array<Bits, 2> overflow{};
  std::array<Bits, 2> infinity{};
  bool zero_sums_are_negative;

  // Fails if the block needs the general path. A directed track that is not flat has its estimates redirected
  // later.
  bool apply(Track& track, bool pole) const;
  // The outline after that, given the largest offset.
  void widen(Outline& outline, double largest) const;
};

}  // namespace lastbit
