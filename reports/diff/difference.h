// Where and how two results on the same inputs differ.
#pragma once

#include "reports/report/evidence.h"

namespace lastbit {

struct DifferingInput {
  Input input;
  Bits want;
  // Empty for an f64 result that is more than 2^30 steps off, of which the checksums keep only a hash.
  std::array<std::optional<Bits>, 2> got;
  Layout layout{};
  bool judged = true;  // If not, no standard defines it, and `want` means nothing.
};

struct Difference {
  std::array<Evidence, 2> sides;

  // Of inputs whose results in full blocks differ.
  uint64_t count = 0;
  bool exact = true;
  std::vector<BitRange> slices{};  // They hold all those inputs.
  bool excused = false;    // Whether some may have no answer, or two: no error then bounds their distance.
  bool in_probes = false;  // Whether the probes' results differ, beyond that.

  std::vector<DifferingInput> examples{};
  bool all_listed = false;

  // Among the examples: the widest distance between two numbers, and how often each side is nearer the truth.
  uint64_t farthest = 0;
  std::array<uint64_t, 2> nearer{};
};

// With `nan_bits`, a NaN's sign and payload count too.
bool same_outputs(const Result& a, const Result& b, bool nan_bits);

// For complete results with the same op, formats and inputs.
Difference find_difference(Evidence a, Evidence b, bool nan_bits);

}  // namespace lastbit
