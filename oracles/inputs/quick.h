// The set quick@1: aimed edges and a seeded sample of every binade. Reports name inputs by their place in
// it, so any change to it is a new version.
#pragma once

#include <vector>

#include "oracles/inputs/input_set.h"

namespace lastbit {

// Where there are no more inputs than this, quick takes them all.
constexpr uint64_t quick_sample_size(const Format& format) { return format.width == 32 ? 1 << 19 : 1 << 16; }

// For one argument, and for several. They come sorted and without repeats, with the user's own added.
std::vector<Bits> quick_values(const Exact& exact, const BitRanges& ranges, uint64_t seed,
                               std::vector<Bits> added);
std::vector<Input> quick_tuples(const Exact& exact, const Domain& domain, uint64_t seed,
                                std::vector<Input> added);

}  // namespace lastbit
