// Finds out what a tensor kernel really does, from inputs built to tell the ways apart.
#pragma once

#include "harness/tensors/performer.h"

namespace lastbit {

// After the trials. It fills in the tally's behaviour and causes.
void experiment(const Exact& exact, Performer& performer, Tally& tally);

}  // namespace lastbit
