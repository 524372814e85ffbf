// The vector code that turns models into answers. Each function that takes `doubts` appends the lanes that
// it cannot decide.
#pragma once

#include <vector>

#include "oracles/reference/track.h"

namespace lastbit {

using Doubts = std::vector<uint32_t>;

template <class Word>
struct LaneRounding {
  // For a flat track, whose answers are base + stride * j.
  bool (*matches_line)(const Track&, const Word* results);
  void (*follow_line)(const Track&, Word* want);

  // Answers and estimates for any track. Returns a bound on the offsets' magnitudes.
  double (*follow_curve)(const Track&, ReferenceBlock<Word>&, Doubts&);
  // Bounds, once the answers are settled.
  void (*bound_curve)(const Format&, const Track&, ReferenceBlock<Word>&);

  // Answers and estimates from a full block of leads that are within +-high of the values. It fails unless
  // all are well inside the normal range.
  std::optional<Outline> (*round_values)(const Format&, const EnclosureLanes&, ReferenceBlock<Word>&,
                                         Doubts&);

  // The general path: answers and bounds from any enclosures, which it uses up.
  void (*round_enclosures)(const Format&, EnclosureLanes&, uint32_t count, ReferenceBlock<Word>&, Doubts&);
};

// Without follow_curve and round_values for 64-bit outputs.
template <class Word>
LaneRounding<Word> lane_rounding();

}  // namespace lastbit
