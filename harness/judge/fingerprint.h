// Adds a block of the sweep to the digests, checksums and stored outputs from which `diff` works.
#pragma once

#include "harness/judge/outputs.h"

namespace lastbit {

template <class Word>
struct BlockPrint {
  uint32_t misrounded = 0;
  uint32_t excused = 0;
  const Word* residue = nullptr;        // Null if all are zero.
  const int8_t* bytes = nullptr;        // The residues again, if and only if they all fit.
  int64_t largest_residue = INT64_MAX;  // A bound on their magnitudes.
  const Word* nan_bits = nullptr;  // The results that are NaN, and zero elsewhere. Null if there are none.
};

template <class Word>
class Fingerprinter {
 public:
  Fingerprinter(const Exact& exact, uint64_t set_size)
      : formats_(exact.formats()),
        keeps_outputs_(lastbit::keeps_outputs(exact.input_bits(), set_size)),
        set_size_(set_size),
        blocks_per_slice_(blocks_per_slice(set_size)) {}

  void add(const Outputs<Word>& outputs, const BlockPrint<Word>& print, Tally& tally);

  [[nodiscard]] bool keeps_outputs() const { return keeps_outputs_; }
  void keep(const Outputs<Word>& outputs, const Word* want, Tally& tally) const;

 private:
  Lanes<int32_t> folded_{};
  Signature formats_;
  bool keeps_outputs_;
  uint64_t set_size_;
  uint64_t blocks_per_slice_;
};

}  // namespace lastbit
