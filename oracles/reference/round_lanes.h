// The vector code that turns models into answers. Each function that takes `doubts` appends the lanes that
// it cannot decide.
#pragma once

#include <vector>

#include "oracles/reference/modes.h"

namespace lastbit {

// The ops of two arguments that round_pairs knows.
enum class PairOp { add, sub, fdim, mul, div, copysign, fmin, fmax, minimum, maximum };
constexpr std::array<std::string_view, 10> pair_op_names{"add",      "sub",  "fdim", "mul",     "div",
                                                         "copysign", "fmin", "fmax", "minimum", "maximum"};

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
  // all are well inside the normal range. The doubts are those of the mode, though it rounds to nearest.
  std::optional<Outline> (*round_values)(const ModeRules&, const EnclosureLanes&, ReferenceBlock<Word>&,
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
  // Answers and bounds in round-to-nearest for one x and a block of y, all in f16 or all in bf16. It leaves
  // no doubts.
  void (*round_pairs)(PairOp, const Format&, double x, const double* y, double* leads, ReferenceBlock<Word>&);
};

// Without the functions that use estimates, for 64-bit outputs.
template <class Word>
LaneRounding<Word> lane_rounding();

}  // namespace lastbit
