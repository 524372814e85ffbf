// Finds results that step against the op's direction, from one input of the sweep to the next.
#pragma once

#include "harness/judge/outputs.h"
#include "harness/judge/passes.h"

namespace lastbit {

template <class Word>
class OrderCheck {
 public:
  explicit OrderCheck(const Exact& exact);

  [[nodiscard]] bool applies() const { return applies_; }

  void check(const Outputs<Word>& outputs, Tally& tally) const;
  // For a full block within one cell, whose results are numbers of one sign.
  void check_plain(const Outputs<Word>& outputs, Tally& tally) const;
  // From one block's last result to the next one's first.
  void check_seam(const Example& before, Example first, Tally& tally) const;

 private:
  // In the order of bit patterns; zero if the op has none there.
  [[nodiscard]] int direction_at(Bits input) const;
  [[nodiscard]] bool reverses(Bits before, Bits after, int direction) const;
  void add(const Outputs<Word>& outputs, Marked reversals, Tally& tally) const;
  void add(Occurrences seen, Tally& tally) const;

  Exact exact_;
  bool applies_;
  Passes<Word> passes_ = passes<Word>(*exact_.formats().out);
};

}  // namespace lastbit
