// The bulky part of a result: its errors and findings cell by cell, and what `diff` needs.
#pragma once

#include "reports/report/json.h"
#include "reports/tally/tally.h"

namespace lastbit {

// An Example in few bytes. The input set gives its input, and MPFR its answer.
struct Witness {
  uint64_t ordinal = 0;  // Past the set's end, it counts on through the detail's strays.
  Bits residue = 0;      // got - want
  Layout layout{};
  uint32_t index = 0;

  static Witness in_sweep(uint64_t ordinal, Bits residue) {
    return {ordinal, residue, {}, static_cast<uint32_t>(ordinal % block_size)};
  }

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
    Witness first;

    bool operator==(const CellFinding&) const = default;
  };
  struct SlicePrint {
    uint64_t hash;  // Zero if every result is correctly rounded.
    uint64_t nan_hash;
    uint64_t misrounded;
    uint64_t excused;
    uint64_t first_nan_ordinal;  // Both are zero if there is no NaN.
    Bits first_nan;

    bool operator==(const SlicePrint&) const = default;
  };

  Focus focus;
  std::map<size_t, Witness> beyond_tolerance;
  std::vector<CellPeak> peaks;  // By stratum, then cell.
  std::vector<CellFinding> findings;
  std::vector<SlicePrint> slices;
  Checksums checksums;
  std::vector<Bits> residues;
  std::vector<Bits> nan_bits;
  std::vector<Input> strays{};  // The witnesses' inputs that a search found.
};

Json write_detail(const Detail& detail);
Detail read_detail(const Json& json);

// A hash of the contents, whichever version of zstd packed them.
std::string detail_key(const Detail& detail);

}  // namespace lastbit
