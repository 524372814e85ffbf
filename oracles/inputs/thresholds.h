// Where an op overflows, underflows, saturates or leaves its domain, found by bisecting the oracle.
#pragma once

#include <vector>

#include "oracles/exact/exact.h"

namespace lastbit {

// The inputs, in ascending order of bits, whose result is of another kind than that of the input before.
std::vector<Bits> find_thresholds(const Exact& exact);

}  // namespace lastbit
