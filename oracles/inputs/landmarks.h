// Inputs whose results people know by heart, and those on which an argument reduction is hardest. Part of
// quick@1.
#pragma once

#include "oracles/exact/exact.h"

namespace lastbit {

// Magnitudes: simple fractions, powers of ten, multiples of pi, and for an op with a period of 2 pi the
// values of each binade that lie nearest to a multiple of pi / 2.
std::vector<Bits> landmarks(const Exact& exact);

}  // namespace lastbit
