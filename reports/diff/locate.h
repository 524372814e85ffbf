// Reads differences out of two results' checksums.
#pragma once

#include <vector>

#include "reports/tally/checksums.h"

namespace lastbit {

struct Located {
  uint64_t ordinal;
  std::array<int32_t, 2> residues;  // Of each side, as Checksums::fold leaves them.
};

struct Location {
  std::vector<Located>
      found;              // In ascending order. Each has passed a 32-bit fingerprint, and three more tests.
  bool complete = false;  // Whether they are all that differ.
  double estimate = 0;    // Of how many differ.
};

Location locate(const Checksums& a, const Checksums& b, uint64_t set_size);

}  // namespace lastbit
