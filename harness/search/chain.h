// One chain of the hunt for the worst case: it samples small windows, most of them near the worst that it has
// seen.
#pragma once

#include "harness/workers/caller.h"
#include "oracles/inputs/input_set.h"
#include "oracles/reference/reference.h"

namespace lastbit {

struct Chain {
  uint64_t seed;
  uint64_t effort;            // In inputs, of which one that needs MPFR counts as many.
  std::optional<Input> lead;  // It keeps near this binade. Without one it goes anywhere that the set does.
  uint64_t visits = UINT64_MAX;
};

// Returns how often MPFR was asked. What it finds does not depend on the oracle.
template <class Word>
uint64_t follow(const Chain& chain, const Kernel& kernel, const Exact& exact, Oracle oracle,
                const InputSet& set, Caller<Word>& caller, Activity& activity, Tally& tally);

// The worst inputs so far, each from another binade.
std::vector<Input> leads_of(const Tally& tally);

}  // namespace lastbit
