// The set quick@1: aimed edges and a seeded sample of every binade. Reports name inputs by their place in
// it, so any change to it is a new version.
#pragma once

#include <vector>

#include "oracles/inputs/input_set.h"

namespace lastbit {

// Where there are no more inputs than this, quick takes them all.
constexpr uint64_t quick_sample_size(const Format& format) { return format.width == 32 ? 1 << 19 : 1 << 16; }

// Sorted, without repeats, and all within `ranges`.
std::vector<Bits> quick_inputs(const Exact& exact, const std::vector<BitRange>& ranges, uint64_t seed);

}  // namespace lastbit
