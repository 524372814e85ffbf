// A kernel's results for a block, and how they were obtained.
#pragma once

#include <algorithm>

#include "reports/tally/tally.h"

namespace lastbit {

template <class Word>
struct Outputs {
  const InputBlock* inputs;
  const Word* got;               // With a vector's room after the block.
  uint32_t length = block_size;  // The block went through the kernel in arrays this long.

  [[nodiscard]] Example example(uint32_t lane, Bits want) const {
    return {(*inputs)[lane], got[lane], want, length, lane % length};
  }
};

}  // namespace lastbit
