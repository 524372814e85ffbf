// The inputs on which a narrowing cast is hardest to round. Part of quick@1.
#pragma once

#include <vector>

#include "oracles/formats/format.h"

namespace lastbit {

// Each midpoint of `out` with its two neighbours, and with one extra bit in each lower position, on the side
// where losing that bit rounds the wrong way. An `out` of over 16 bits has 35 from each binade. They ascend.
std::vector<Bits> around_midpoints(const Format& in, const Format& out, uint64_t seed);

}  // namespace lastbit
