// Calls a kernel on a block again in other ways, and tallies what then differs or goes wrong.
#pragma once

#include "harness/judge/judge.h"
#include "harness/probes/schedule.h"

namespace lastbit {

template <class Word>
class Prober {
 public:
  // `judge` gives one that has the block loaded. It is asked only if there is something to judge.
  Prober(const Exact& exact, Caller<Word>& caller, Activity& activity, std::function<Judge<Word>&()> judge)
      : exact_(exact), caller_(caller), activity_(activity), judge_(std::move(judge)) {}

  // `body` has the block's results in the sweep's layout.
  void probe(const Kernel& kernel, const InputSet& set, const Outputs<Word>& body, Tally& tally);

 private:
  void run(const Kernel& kernel, const InputSet& set, const Probe& probe);
  void check_flags(const Kernel& kernel, const Layout& layout);
  void inspect(const Outputs<Word>& outputs);
  // Each input counts once for a finding.
  void count(const Outputs<Word>& outputs, uint32_t lane, Finding finding, Bits other = 0);

  Exact exact_;
  Caller<Word>& caller_;
  Activity& activity_;
  std::function<Judge<Word>&()> judge_;

  // Of the block in hand.
  const InputBlock* inputs_ = nullptr;
  Tally* tally_ = nullptr;
  bool body_inspected_ = false;
  Lanes<Word> body_{};
  Lanes<Word> results_{};
  std::array<uint32_t, block_size> counted_{};
};

}  // namespace lastbit
