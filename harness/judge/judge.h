// Holds a kernel's results against the reference, and adds what it finds to a tally.
#pragma once

#include <span>

#include "harness/judge/fingerprint.h"
#include "harness/judge/inspector.h"

namespace lastbit {

template <class Word>
class Judge {
 public:
  Judge(const Exact& exact, Oracle oracle, uint64_t set_size)
      : reference_(exact, oracle),
        inspector_(reference_),
        fingerprinter_(exact.formats(), set_size),
        formats_(exact.formats()) {}

  // Once for each block, however many kernels share it.
  void load(const InputBlock& inputs) { reference_.load(inputs); }

  // The results of the one fixed layout.
  void sweep(const Outputs<Word>& outputs, Tally& tally);

  // The same inputs in a full block, then in shorter arrays.
  void probe(std::span<const Outputs<Word>> layouts, Tally& tally);

  [[nodiscard]] uint64_t settled() const { return reference_.settled(); }

 private:
  bool sweep_near_answers(const Outputs<Word>& outputs, Tally& tally);
  bool under_bar(const Word* got, const Residues& residues, double bar);
  bool sweep_nans(const Outputs<Word>& outputs, Tally& tally);
  void sweep_any(const Outputs<Word>& outputs, Tally& tally);
  void count_residues(const Outputs<Word>& outputs, Extent steps, Tally& tally);

  Reference<Word> reference_;
  Inspector<Word> inspector_;
  Fingerprinter<Word> fingerprinter_;
  Lanes<int8_t> bytes_{};
  Signature formats_;
  std::pair<Bar, double> latest_bar_{Bar(), floor_of(Bar())};
  Passes<Word> passes_ = passes<Word>();
};

}  // namespace lastbit
