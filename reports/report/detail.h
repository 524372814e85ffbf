// The bulky part of a result: its errors and findings cell by cell, and what `diff` needs.
#pragma once

#include "reports/report/json.h"
#include "reports/tally/tally.h"

namespace lastbit {

// An Example in few bytes. The input set gives its input, and MPFR its answer.
struct Witness {
  uint64_t ordinal = 0;
  Bits residue = 0;  // got - want
  uint32_t length = 0;
  uint32_t index = 0;

  bool operator==(const Witness&) const = default;
};

struct Detail {
  struct CellPeak {
    Stratum stratum;
    uint32_t cell;
    Ulps error;
    uint64_t steps;
    Witness witness;

    bool operator==(const CellPeak&) const = default;
  };
  struct CellFinding {
    Finding kind;
    uint32_t cell;
    uint64_t count;
    BitRange inputs;
    Bits residue;  // These three are of the first input.
    uint32_t length;
    uint32_t index;

    bool operator==(const CellFinding&) const = default;
  };
  struct SlicePrint {
    uint64_t hash;  // Zero if every result is correctly rounded.
    uint64_t nan_hash;
    uint64_t misrounded;
    uint64_t first_nan_ordinal;  // Both are zero if there is no NaN.
    Bits first_nan;

    bool operator==(const SlicePrint&) const = default;
  };

  Focus focus;
  std::map<size_t, Example> beyond_tolerance;
  std::vector<CellPeak> peaks;  // By stratum, then cell.
  std::vector<CellFinding> findings;
  std::vector<SlicePrint> slices;
  Checksums checksums;
  std::vector<Bits> residues;
  std::vector<Bits> nan_bits;
};

Json write_detail(const Detail& detail);
Detail read_detail(const Json& json);

// A hash of the contents, whichever version of zstd packed them.
std::string detail_key(const Detail& detail);

}  // namespace lastbit
