// The bulky part of a result: its errors and findings binade by binade, and what `diff` needs.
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
  struct BinadePeak {
    Stratum stratum;
    uint32_t binade;
    Ulps error;
    uint64_t steps;
    Witness witness;

    bool operator==(const BinadePeak&) const = default;
  };
  struct BinadeFinding {
    Finding kind;
    uint32_t binade;
    uint64_t count;
    Witness first;
    uint64_t last_ordinal;

    bool operator==(const BinadeFinding&) const = default;
  };
  struct SlicePrint {
    uint64_t hash;  // Zero if every result is correctly rounded.
    uint64_t nan_hash;
    uint64_t misrounded;
    uint64_t first_nan_ordinal;  // Both are zero if there is no NaN.
    Bits first_nan;

    bool operator==(const SlicePrint&) const = default;
  };

  std::vector<BinadePeak> peaks;  // By stratum, then binade.
  std::vector<BinadeFinding> findings;
  std::vector<SlicePrint> slices;
  Checksums checksums;
  std::vector<Bits> residues;
};

Json write_detail(const Detail& detail);
Detail read_detail(const Json& json);

// A hash of the contents, whichever version of zstd packed them.
std::string detail_key(const Detail& detail);

}  // namespace lastbit
