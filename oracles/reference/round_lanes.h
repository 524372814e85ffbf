// The vector code that turns models into answers. Each function that takes `doubts` appends the lanes that
// it cannot decide.
#pragma once

#include <vector>

#include "oracles/reference/modes.h"

namespace lastbit {

template <class Word>
struct LaneRounding {
  // For a flat track, whose answers are base + stride * j.
  bool (*matches_line)(const Track&, const Word* results);
  void (*follow_line)(const Track&, Word* want);

  // Answers and estimates for any track. Returns a bound on the offsets' magnitudes.
  double (*follow_curve)(const Track&, ReferenceBlock<Word>&, Doubts* near_ties);
  // Bounds, once the answers are settled.
  void (*bound_curve)(const Format&, const Track&, ReferenceBlock<Word>&);

  // Answers and estimates from a full block of leads that are within +-high of the values. It fails unless
  // all are well inside the normal range.
  std::optional<Outline> (*round_values)(const Format&, const EnclosureLanes&, ReferenceBlock<Word>&,
                                         Doubts&);

  // The general path: answers and bounds from any enclosures, which it uses up.
  void (*round_enclosures)(const Format&, EnclosureLanes&, uint32_t count, ReferenceBlock<Word>&, Doubts&);

  // From nearest to the mode, with estimates: those under `doubt` are in doubt. Returns a bound on the
  // offsets.
  double (*redirect_estimates)(const ModeRules&, double doubt, ReferenceBlock<Word>&, Doubts&);
  // The same with bounds. `poles` marks the infinities that are exact.
  void (*apply_mode)(const ModeRules&, const uint8_t* poles, uint32_t count, ReferenceBlock<Word>&, Doubts&);
  // Answers and bounds from the exact values of a cast.
  void (*round_to_integers)(const Exact&, const EnclosureLanes&, uint32_t count, ReferenceBlock<Word>&,
                            Doubts&);
};

// Without the functions that use estimates, for 64-bit outputs.
template <class Word>
LaneRounding<Word> lane_rounding();

}  // namespace lastbit
