// Which exception flags an evaluation must raise, and which it may.
#pragma once

#include "oracles/exact/exact.h"

namespace lastbit {

// The flags that are wrong: raised though not permitted, or due and missing. IEEE 754's own operations are
// held to all five. The others are held to C's Annex F, which leaves inexact, and an undeserved underflow,
// open.
uint8_t wrong_flags(const Exact& exact, const Input& input, Bits got, uint8_t raised);

}  // namespace lastbit
