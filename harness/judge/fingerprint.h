// Adds a block of the sweep to the digests, checksums and stored outputs from which `diff` works.
#pragma once

#include "harness/judge/outputs.h"

namespace lastbit {

template <class Word>
struct BlockPrint {
  uint32_t misrounded = 0;
  uint32_t excused = 0;
  // The residues, as bytes if and only if they all fit, and as words unless they are known to be small. Both
  // are null if all are zero.
  const int8_t* bytes = nullptr;
  const Word* residue = nullptr;
  const Word* nan_bits = nullptr;  // The results that are NaN, and zero elsewhere. Null if there are none.
  // Whether every lane is known to have the same.
  bool one_residue = false;
  bool one_nan = false;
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
  // It remembers the latest block of one value, which is not zero. Half of all blocks may be that one.
  struct Hasher {
    Word repeated = 0;
    Digest digest;
    Digest operator()(const Word* words, bool one_value);
  };

  Checksums::Block for_checksums(const BlockPrint<Word>& print);

  Lanes<int32_t> folded_{};
  Hasher hash_residues_;
  Hasher hash_nans_;
  Signature formats_;
  bool keeps_outputs_;
  uint64_t set_size_;
  uint64_t blocks_per_slice_;
};

}  // namespace lastbit
