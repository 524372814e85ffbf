// Runs of inputs on which the errors themselves are decimals, as they are for x / 5. No enclosure tells such
// an error from the figure that it equals, and there may be a billion of them.
#pragma once

#include "oracles/exact/exact.h"

namespace lastbit {

// If, at every input from `first` to `last` of one binade, the value is within 2^-20 ulp of a multiple of
// 1e-4 ulp: on which side of that multiple it lies throughout, or zero if it is that multiple.
std::optional<int> side_of_decimals(const Exact& exact, Bits first, Bits last, int ulp_exponent);

}  // namespace lastbit
