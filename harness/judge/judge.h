// Holds a kernel's results against the reference, and adds what it finds to a tally.
#pragma once

#include <span>

#include "harness/judge/fingerprint.h"
#include "harness/judge/inspector.h"
#include "harness/judge/order.h"

namespace lastbit {

template <class Word>
class Judge {
 public:
  Judge(const Exact& exact, Oracle oracle, uint64_t set_size)
      : reference_(exact, oracle),
        inspector_(reference_),
        fingerprinter_(exact, set_size),
        order_(exact),
        formats_(exact.formats()) {}

  // Once for each block, however many kernels share it.
  void load(const InputBlock& inputs) { reference_.load(inputs); }

  // The results of the one fixed layout.
  void sweep(Outputs<Word> outputs, Tally& tally);

  // Any other results. They raise the peaks, and each finding goes to the caller with its lane.
  void inspect(Outputs<Word> outputs, Tally& tally, const std::function<void(uint32_t, Finding)>& on_finding);

  Example example(const Outputs<Word>& outputs, uint32_t lane) {
    reference_.add_answers();
    return outputs.example(lane, reference_.block().want[lane]);
  }
  [[nodiscard]] const OrderCheck<Word>& order() const { return order_; }
  Reference<Word>& reference() { return reference_; }

 private:
  void sign_zeros(Outputs<Word>& outputs);
  // Returns the extent of the steps if it has judged the block.
  std::optional<Extent> sweep_near_answers(const Outputs<Word>& outputs, Tally& tally);
  bool in_range(const Word* got, Extent steps);
  bool under_bar(const Word* got, const Residues& residues, double bar);
  bool at_decimal_bar(const Word* got, Extent steps);
  bool sweep_nans(const Outputs<Word>& outputs, Tally& tally);
  bool sweep_right_pairs(const Outputs<Word>& outputs, Tally& tally);
  void sweep_unjudged(const Outputs<Word>& outputs, Tally& tally);
  void sweep_any(const Outputs<Word>& outputs, Tally& tally);
  void count_residues(const Outputs<Word>& outputs, const Residues& residues, Tally& tally);
  BlockPrint<Word> print_of(uint32_t differing, uint32_t excused);

  Reference<Word> reference_;
  Inspector<Word> inspector_;
  Fingerprinter<Word> fingerprinter_;
  OrderCheck<Word> order_;
  Lanes<int8_t> bytes_{};
  Lanes<Word> with_signed_zeros_{};
  Signature formats_;
  std::pair<Bar, double> latest_bar_{Bar(), floor_of(Bar())};
  Passes<Word> passes_ = passes<Word>(*formats_.out);
};

}  // namespace lastbit
