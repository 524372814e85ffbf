// Which probes a block goes through. They keep within the kernel's contract.
#pragma once

#include "harness/workers/caller.h"
#include "oracles/inputs/input_set.h"

namespace lastbit {

struct Probe {
  Pass pass;
  Finding if_different;
  uint32_t phase = 0;  // With other neighbours: whether the block keeps its even lanes or its odd ones.
};

std::vector<Probe> probes_for(const KernelInfo& kernel, const Exact& exact, const InputSet& set,
                              const InputBlock& block);

// A full block, in which every second lane has such a neighbour from the set's domain.
InputBlock among(Neighbours neighbours, uint32_t phase, const Format& format, const InputSet& set,
                 const InputBlock& block);

}  // namespace lastbit
