// The vector code that turns models into answers.
#pragma once

#include <vector>

#include "oracles/reference/track.h"

namespace lastbit {

template <class Word>
struct LaneRounding {
  // want = base + stride * j.
  void (*follow_line)(const Track&, Word* want);

  // Adds the rounded polynomial to the line, and leaves what remains in `estimate`. Returns the largest
  // magnitude of those.
  double (*follow_curve)(const Track&, Word* want, double* estimate);

  // Appends the lanes whose estimate is at least `limit` in magnitude.
  void (*find_near_ties)(const double* estimate, double limit, std::vector<uint32_t>& lanes);

  // Turns estimates into bounds.
  void (*widen_estimates)(ReferenceBlock<Word>&);

  // The general path: fills in answers and bounds, and appends the lanes that the enclosures leave in doubt.
  void (*round_enclosures)(const Format&, const EnclosureLanes&, uint32_t count, ReferenceBlock<Word>&,
                           std::vector<uint32_t>& doubts);
};

template <class Word>
LaneRounding<Word> lane_rounding();

}  // namespace lastbit
